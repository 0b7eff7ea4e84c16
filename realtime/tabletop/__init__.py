"""Free-form tables: packs, layouts, lobbies and their live state."""
