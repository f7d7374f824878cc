"""One module a method, with `transfer(step)` and `PLOTTED_LAYER`. The registry names each."""
