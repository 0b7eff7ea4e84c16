"""The network: the listener, HTTP through Hypercorn, and the socket loop."""
