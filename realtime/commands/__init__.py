"""The subcommands of `tableside`, one to a module."""
