"""One module a method: a subclass of `Method`. The registry names each."""
