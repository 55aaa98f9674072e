"""A game as a sheet: one model, and a small writer or reader for each file format."""
