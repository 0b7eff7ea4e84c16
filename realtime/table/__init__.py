"""One table's rules, with no I/O: a command goes into `step`, and a change comes out as data."""
