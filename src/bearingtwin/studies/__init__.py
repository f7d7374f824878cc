"""The studies. Each has its settings, a design that lists its tasks, and its training, tables and figures."""
