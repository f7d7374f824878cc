"""The training loop, and all that makes it fast. No network or method needs to know of it."""
