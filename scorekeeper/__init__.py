"""A scorekeeper and rules referee for Yaniv and buli."""
