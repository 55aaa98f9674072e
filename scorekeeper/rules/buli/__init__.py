"""Buli: its house rules, scoring and rulings."""
