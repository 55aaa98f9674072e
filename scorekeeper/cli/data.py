"""Where the data lives, for the commands that need it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from platformdirs import user_data_path

from scorekeeper.cli import BadInput
from scorekeeper.store import Store, StoreError, sqlite_url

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
    """Never inside an installed package, where an upgrade could erase it."""
    if given:
        return given.expanduser().absolute()
    if (_CHECKOUT / "pyproject.toml").is_file() and (_CHECKOUT / "templates").is_dir():
        return _CHECKOUT / "instance"
    return user_data_path("scorekeeper", appauthor=False)


def database_url(given: Path | None = None) -> str:
    return os.environ.get(URL_SETTING) or sqlite_url(data_folder(given) / DATABASE_FILE)


@contextmanager
def store_errors() -> Iterator[None]:
    """A message in place of a traceback."""
    try:
        yield
    except StoreError as error:
        raise BadInput(str(error)) from None


@contextmanager
def existing_store(given: Path | None) -> Iterator[Store]:
    """A mistyped folder is an error, not a new and empty database."""
    folder = data_folder(given)
    if not os.environ.get(URL_SETTING) and not (folder / DATABASE_FILE).exists():
        raise BadInput(f"There is no Scorekeeper data in {folder}. Name its folder with --data.")
    with store_errors(), Store.open(database_url(given)) as store:
        yield store
