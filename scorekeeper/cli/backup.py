"""`scorekeeper backup`."""

from pathlib import Path

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.data import data_folder, data_option, existing_store
from scorekeeper.store import dated_file


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path | None, data: Path | None) -> None:
    """Copy every table and game to FILE, while games go on.

    Without FILE, the copy gets a dated name under backups/ in the data folder.
    """
    if file and file.exists():
        raise BadInput(f"{file} exists already. Choose another name.")
    if file and not file.parent.is_dir():
        raise BadInput(f"There is no folder {file.parent}.")
    with existing_store(data) as store:
        file = file or dated_file(data_folder(data), "backup")
        store.back_up(file)
    click.echo(file)
