"""Simulated recordings beside measured ones."""
