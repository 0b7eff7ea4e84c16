"""Each format's rules, with no I/O: entrants and results go in, and orders come out."""
