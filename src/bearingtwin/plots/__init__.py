"""Figures that more than one study draws."""
