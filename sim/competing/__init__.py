"""Bots who enter competitions and the queue, for `sim tournament` and `sim replay`."""
