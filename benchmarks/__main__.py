"""python -m benchmarks [NAME ...]: run these benchmarks, or all. Exits 1 if an aim is missed."""

import argparse
import os
import platform
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

from benchmarks import (
    beside_slow_work,
    first_load,
    growth,
    idle_poll,
    large_tables,
    load,
    money,
    pocket,
    proxied,
    referee,
    saving,
    stored_games,
    table_exports,
)
from benchmarks.serving import POSTGRES

HERE = Path(__file__).parent


def solver() -> bool:
    if not (HERE.parents[1] / "shared" / "cases").is_dir():
        print("Not run: its hands are in ../shared/cases, which is not beside the project.")
        return True
    return not subprocess.run([sys.executable, HERE / "solver.py"], check=False).returncode


def machine() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    parts = [model[1] if model else platform.processor(), f"{os.cpu_count()} cores"]
    parts += [platform.system(), f"Python {platform.python_version()}"]
    parts.append("PostgreSQL" if POSTGRES else "SQLite")
    if hasattr(os, "getloadavg"):
        parts.append(f"load average {os.getloadavg()[0]:.1f} at the start")
    return ", ".join(parts)


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__.partition(":")[2])
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--tables", type=int, default=load.TABLES, help="for load")
    parser.add_argument("--seconds", type=int, default=load.SECONDS, help="for load")
    options = parser.parse_args()
    if min(options.tables, options.seconds) < 1:
        parser.error("--tables and --seconds are at least 1")
    benchmarks = {
        "first_load": first_load.run,
        "idle_poll": idle_poll.run,
        "saving": saving.run,
        "growth": growth.run,
        "stored_games": stored_games.run,
        "load": partial(load.run, options.tables, options.seconds),
        "crowd": load.crowd,
        "proxied": proxied.run,
        "beside_slow_work": beside_slow_work.run,
        "large_tables": large_tables.run,
        "table_exports": table_exports.run,
        "solver": solver,
        "money": money.run,
        "referee": referee.run,
        "pocket": pocket.run,
    }
    if unknown := set(options.names) - set(benchmarks):
        parser.error(
            f"no benchmark {', '.join(sorted(unknown))}; there are {', '.join(benchmarks)}"
        )
    sys.stdout.reconfigure(line_buffering=True)
    print(machine())
    missed = []
    for name in options.names or benchmarks:
        print(f"\n== {name}")
        if not benchmarks[name]():
            missed.append(name)
    print(f"\nAims missed: {', '.join(missed) or 'none'}")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
