"""What every game's rulebook is made of, and its search."""
