"""HTTP routes and socket messages: decode, call, encode."""
