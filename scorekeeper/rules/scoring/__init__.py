"""Scoring, as far as every game shares it. Each module imports only those above it.

- `outcome`: what came of a move, with the reason for every number.
- `state`: where the game stands between two moves.
- `moves` and `hand`: what can happen. Playing one changes a state and fills in an outcome.
- `lines`: a move, its outcome, and the states before and after it, as the replay keeps them.
"""
