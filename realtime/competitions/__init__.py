"""Play above one table: tournaments, leagues, and the rated queue."""
