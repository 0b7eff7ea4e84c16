"""Play without end on real sockets, with churn and kills, to find what leaks or is lost."""
