"""Inputs, networks and methods, and the one training loop that every study uses."""
