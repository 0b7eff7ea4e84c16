"""Running a community: what the operator does to players, and what players report."""
