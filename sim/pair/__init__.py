"""Two servers on one PostgreSQL, behind HAProxy, and what can befall them."""
