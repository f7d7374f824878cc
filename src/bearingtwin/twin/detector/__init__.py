"""One detector for every bearing, and the simulations that it learns from."""
