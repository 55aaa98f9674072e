"""Money: coins, each game's ledger, and settling up."""
