"""`scorekeeper restore`."""

from pathlib import Path

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.data import data_folder, data_option, database_url, store_errors
from scorekeeper.store import (
    DamagedDatabase,
    Store,
    StoreError,
    check_backup,
    dated_file,
    set_aside,
    shown_url,
)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@data_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def restore(file: Path, data: Path | None, yes: bool) -> None:
    """Replace every table and game with those in the backup FILE.

    What is replaced is first saved under backups/ in the data folder. The server may keep running.
    """
    url, folder = database_url(data), data_folder(data)
    try:
        check_backup(file)
    except StoreError as error:
        raise BadInput(f"{file}: {error}") from None
    with store_errors():
        if not yes:
            click.confirm(f"Replace everything in {shown_url(url)} with {file}?", abort=True)
        try:
            kept = dated_file(folder, "before-restore")
            new_secret = _restore(url, file, kept)
        except DamagedDatabase:
            if not url.startswith("sqlite"):
                raise
            kept = set_aside(url)
            _restore(url, file, None)
            new_secret = True
            click.echo("The database was damaged, and has been made anew.")
    click.echo(f"Restored {file}. What it replaced is in {kept}.")
    if new_secret:
        click.echo("If the server is running, restart it now.")


def _restore(url: str, file: Path, kept: Path | None) -> bool:
    """True if the secret has changed, which a server only reads as it starts."""
    with Store.open(url) as store:
        secret = store.secret()
        store.restore(file, keep_in=kept)
        return store.secret() != secret
