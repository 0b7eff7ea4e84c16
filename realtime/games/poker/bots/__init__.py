"""The poker bots that the server can seat."""
