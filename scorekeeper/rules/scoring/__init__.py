"""What scoring is in any game: a move changes the score, and leaves a line that says why."""
