"""Time, storage, sockets and limits: the parts that know nothing of cards."""
