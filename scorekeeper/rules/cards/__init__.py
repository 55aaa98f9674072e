"""Cards in any game: what they are, how people type them, and what makes a set or a run."""
