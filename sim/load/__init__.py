"""A crowd on real sockets, to measure what a server holds."""
