"""Diagnosis from a simulated twin of the bearing, with no labelled recordings."""
