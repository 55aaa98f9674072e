"""The `scorekeeper` command. Its commands and flags are offered; these modules are internal."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from scorekeeper.rules.reasons import Refusal
from scorekeeper.words import words_in

# Each command's module. It is imported only when the command is run, so that `score` does not
# wait for the web server and the database.
COMMANDS = {
    "serve": "serve",
    "score": "sheets",
    "referee": "referee",
    "ask": "referee",
    "export": "sheets",
    "standings": "standings",
    "tables": "data",
    "backup": "data",
    "restore": "data",
    "pocket": "pocket",
}


class BadInput(click.ClickException):
    """A message on standard error and exit status 2."""

    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise BadInput(words_in().say(refusal.reason)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="scorekeeper")
def main() -> None:
    """Keep score and settle disputes in Yaniv and buli. With no command, serve the app."""
    # A Windows pipe defaults to a code page that cannot hold every player's name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
