"""A game's append-only log: writing entries, amending them, and scoring it all again."""
