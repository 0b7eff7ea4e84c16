"""What spans tables: who is where, the listing, links and invites, and past hands."""
