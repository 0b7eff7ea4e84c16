"""The bots. The same ones play over TCP in `load` and `soak`, and in memory in `replay`."""
