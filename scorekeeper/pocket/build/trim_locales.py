"""Runs in Pyodide: empties the tables of Babel's data that the app never reads.

It formats numbers, money, dates and lists, and names no language, country, time zone or unit.
"""

import pickle
import sys
from pathlib import Path

UNREAD = (
    *("languages", "scripts", "territories", "variants", "time_zones", "meta_zones"),
    *("currency_names", "currency_names_plural", "date_fields", "interval_formats"),
    *("unit_patterns", "unit_display_names", "compound_unit_patterns"),
    *("territory_languages", "territory_zones", "zone_territories", "windows_zone_mapping"),
)

# The tables hold Babel's own classes.
sys.path.append("/libraries")
sys.dont_write_bytecode = True
for file in Path("/libraries/babel").rglob("*.dat"):
    tables = pickle.loads(file.read_bytes())
    file.write_bytes(
        pickle.dumps({name: {} if name in UNREAD else tables[name] for name in tables})
    )
