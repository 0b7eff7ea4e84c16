"""/openapi.json: the routes, the sockets' messages and the games, from their own types."""
