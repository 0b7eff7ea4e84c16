"""/openapi.json: the routes, as their annotations describe them, and the sockets' messages.

Views and events are built as plain dicts, for speed. The types in this package only describe them,
and a test holds real traffic to those types.
"""
