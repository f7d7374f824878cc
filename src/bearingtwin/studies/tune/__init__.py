"""Particle swarm search over the hyperparameters of the sim-to-real LeNet."""
