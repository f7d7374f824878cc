"""One module a network, with a class `Net`. The registry names each."""
