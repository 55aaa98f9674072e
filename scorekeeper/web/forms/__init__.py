"""Turns what people type into entries. Whether an entry is legal is for the rules to say."""
