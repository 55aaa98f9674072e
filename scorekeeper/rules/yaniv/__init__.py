"""Yaniv: its house rules, scoring and rulings."""
