"""Reads what a player types in words and cards: which cards, whose they are, and what is asked."""
