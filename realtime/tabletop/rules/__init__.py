"""The live table: moves in, changes out, and what each viewer sees. No I/O, clock or sockets."""
