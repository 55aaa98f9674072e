"""What spans games, as pure as the rules: money, standings, and combining two copies of a table."""
