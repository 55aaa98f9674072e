"""Runs in Pyodide: replaces the sources under /app, or else /libraries, with bytecode."""

import py_compile
from pathlib import Path

is_app = Path("/app").is_dir()
for source in sorted(Path("/app" if is_app else "/libraries").rglob("*.py")):
    # Alembic reads migrations as source.
    if not (is_app and "migrations" in source.parts):
        py_compile.compile(
            str(source),
            f"{source}c",
            doraise=True,
            # Docstrings would be a fifth of the download.
            optimize=2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()
