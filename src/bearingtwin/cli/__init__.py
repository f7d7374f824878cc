"""The `bearingtwin` command: one module a subcommand, with heavy imports deferred so that help is quick."""
