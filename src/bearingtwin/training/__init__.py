"""Networks, losses and the training loop that the studies share."""
