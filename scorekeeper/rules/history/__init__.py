"""A table's history: each player's figures over many games."""
