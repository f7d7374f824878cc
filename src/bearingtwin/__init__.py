"""Diagnose rolling-bearing faults when labelled fault data is scarce."""
