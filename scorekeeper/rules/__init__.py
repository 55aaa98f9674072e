"""The rules of the games, as pure Python. Internal: see `scorekeeper` for the offered names."""
