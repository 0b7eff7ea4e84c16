"""Data that several processes share, in PostgreSQL. One of them serves, and the others stand by."""
