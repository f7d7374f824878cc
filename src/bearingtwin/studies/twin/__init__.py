"""Our own method: learn from the simulated twin of an unlabelled rig, then adapt to that rig."""
