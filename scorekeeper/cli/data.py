"""Where the data lives, and the commands that work on it: `backup`, `restore` and `tables`."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from platformdirs import user_data_path

from scorekeeper.cli import BadInput
from scorekeeper.host.port import own_address
from scorekeeper.host.welcome import terminal_qr_code
from scorekeeper.rules.text import name_key
from scorekeeper.store import (
    DamagedDatabase,
    Role,
    Store,
    StoreError,
    check_backup,
    dated_file,
    set_aside,
    shown_url,
    sqlite_url,
)
from scorekeeper.web.addresses import listening_origins, origin
from scorekeeper.web.qr import ROLES
from scorekeeper.words import words_in

URL_SETTING = "SCOREKEEPER_DATABASE_URL"
DATABASE_FILE = "scorekeeper.db"
_CHECKOUT = Path(__file__).parents[2]

data_option = click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    envvar="SCOREKEEPER_DATA",
    show_envvar=True,
    help="The data folder. Default: instance/ in a checkout, else the user's data folder.",
)


def data_folder(given: Path | None = None) -> Path:
    """Return the data folder. It is never in an installed package, which an upgrade erases."""
    if given:
        return given.expanduser().absolute()
    if (_CHECKOUT / "pyproject.toml").is_file() and (_CHECKOUT / "templates").is_dir():
        return _CHECKOUT / "instance"
    return user_data_path("scorekeeper", appauthor=False)


def database_url(given: Path | None = None) -> str:
    return os.environ.get(URL_SETTING) or sqlite_url(data_folder(given) / DATABASE_FILE)


@contextmanager
def store_errors() -> Iterator[None]:
    """Turn a fault of the store or of a file into a message, in place of a traceback."""
    try:
        yield
    except StoreError as error:
        raise BadInput(str(error)) from None
    except OSError as error:
        if error.filename is None:  # such as a closed pipe, which click ends quietly on
            raise
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


@contextmanager
def existing_store(given: Path | None) -> Iterator[Store]:
    """Open the store, which must exist: a mistyped folder is an error, not an empty database."""
    folder = data_folder(given)
    with store_errors():
        if not os.environ.get(URL_SETTING) and not (folder / DATABASE_FILE).exists():
            hint = "Name its folder with --data."
            raise BadInput(f"There is no Scorekeeper data in {folder}. {hint}")
        with Store.open(database_url(given)) as store:
            yield store


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@data_option
def backup(file: Path | None, data: Path | None) -> None:
    """Copy every table and game to FILE, while games go on.

    Without FILE, the copy gets a dated name under backups/ in the data folder.
    """
    with store_errors():
        if file and file.exists():
            raise BadInput(f"{file} exists already. Choose another name.")
        if file and not file.parent.is_dir():
            raise BadInput(f"There is no folder {file.parent}.")
    with existing_store(data) as store:
        file = file or dated_file(data_folder(data), "backup")
        store.back_up(file)
    click.echo(file)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@data_option
@click.option("--yes", is_flag=True, help="Do not ask first.")
def restore(file: Path, data: Path | None, yes: bool) -> None:
    """Replace every table and game with those in the backup FILE.

    What is replaced is first saved under backups/ in the data folder. The server may keep running.
    """
    url, folder = database_url(data), data_folder(data)
    with store_errors():
        file.stat()  # click would say of a file in a closed folder that it does not exist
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
    """Restore a backup. Return whether the secret changed, which a server reads only at start."""
    with Store.open(url) as store:
        secret = store.secret()
        store.restore(file, keep_in=kept)
        return store.secret() != secret


@click.command()
@click.argument("name", default="")
@data_option
@click.option(
    "--qr", type=click.Choice(list(ROLES)), help="Also draw this link of each table as a QR code."
)
@click.option("--host", default="0.0.0.0", envvar="SCOREKEEPER_HOST", help="As given to serve.")
@click.option(
    "--port",
    type=click.IntRange(1, 65535),
    default=8000,
    envvar="SCOREKEEPER_PORT",
    help="As given to serve.",
)
@click.option(
    "--public-url", metavar="URL", envvar="SCOREKEEPER_PUBLIC_URL", help="As given to serve."
)
def tables(
    name: str, data: Path | None, qr: str | None, host: str, port: int, public_url: str | None
) -> None:
    """Print every table's links, the latest table last.

    With NAME, print only the tables that have it in their name or a player's.
    """
    origins = [public_url.rstrip("/")] if public_url else listening_origins(host, port)
    if not origins:
        click.echo("No phone can reach this computer, so these links only open here.", err=True)
        origins, qr = [origin(own_address(host), port)], None
    found = False
    with existing_store(data) as store:
        for table in reversed(store.tables.all()):
            people = [person.name for person in store.people.of_table(table.id)]
            if not any(name_key(name) in name_key(known) for known in (table.name, *people)):
                continue
            found = True
            played = words_in().date(table.updated.astimezone().date())
            click.echo(f"{click.style(table.name or 'A table', bold=True)} ({played})")
            click.echo(f"  {'people':<12} {', '.join(people) or 'none yet'}")
            tokens = store.links.of_table(table.id, Role.KEEPER)
            for label, role in ROLES.items():
                if role in tokens:  # unless the table has just been deleted
                    link = f"{origins[0]}/j/{tokens[role]}"
                    click.echo(f"  {label:<12} {link}")
                    if label == qr:
                        click.echo("\n".join(terminal_qr_code(link)))
            click.echo()
    if not found:
        click.echo(
            f"No table or player is called “{name}”." if name else "There are no tables yet."
        )
