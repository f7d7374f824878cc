"""Ruan et al.: simulated signals as training data for a real rig."""
