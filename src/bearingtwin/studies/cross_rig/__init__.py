"""Liao et al.: unsupervised adaptation from one rig to another."""
