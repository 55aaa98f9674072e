"""Everything that spans games: money, standings, and merging two copies of a table.

Like the rules, it is pure: it has no database, no web and no clock. `table_copy.py` has the records
of a table, `combining/` merges two tables, and `upgrading/` reads those of old releases.
"""
