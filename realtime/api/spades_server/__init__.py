"""What only the reference Spades server's clients need. docs/compatible/spades-server.md has it."""
