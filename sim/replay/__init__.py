"""The real core in one process, on a mock clock, with every fault drawn from a seed."""
