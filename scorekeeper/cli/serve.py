"""`scorekeeper serve`: run the app."""

import re
import secrets
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import click

from scorekeeper.cli import BadInput
from scorekeeper.cli.data import data_folder, data_option, database_url, store_errors
from scorekeeper.host.port import CannotListen, claim
from scorekeeper.host.server import run
from scorekeeper.host.welcome import welcome
from scorekeeper.store import Store, shown_url
from scorekeeper.web.addresses import is_only_ours
from scorekeeper.web.settings import DAILY_BACKUPS, PER_HOUR, Settings

setting = partial(click.option, show_default=True, show_envvar=True)
# One that needs no escaping in an address or a cookie.
_PLAIN_PATH = re.compile(r"(/[\w~-][\w.~-]*)*", re.ASCII)


def _check_public_url(_ctx: click.Context, _param: click.Parameter, url: str | None) -> str | None:
    if not url:
        return None
    hint = "Give the address that phones open, such as https://example.org/scores"
    try:
        parts = urlsplit(url.strip())
        sound = parts.scheme in ("http", "https") and parts.port != 0 and parts.username is None
    except ValueError:
        raise click.BadParameter(hint) from None
    path = parts.path.rstrip("/")
    sound = sound and bool(_PLAIN_PATH.fullmatch(path))
    if not (sound and parts.hostname) or parts.query or parts.fragment:
        raise click.BadParameter(hint)
    if is_only_ours(parts.hostname):
        raise click.BadParameter(f"On a phone, {parts.hostname} is the phone itself. {hint}")
    return f"{parts.scheme}://{parts.netloc.lower()}{path}"


def _check_club_password(
    _ctx: click.Context, _param: click.Parameter, password: str | None
) -> str | None:
    if password and password.isspace():
        raise click.BadParameter("A password needs more than spaces. Leave it empty for none.")
    return password or None


def _check_pocket(_ctx: click.Context, _param: click.Parameter, folder: Path | None) -> Path | None:
    # Everything in the folder will be public.
    if folder and not (folder / "pocket" / "release.json").is_file():
        raise click.BadParameter("Name a folder that `scorekeeper pocket` has written.")
    return folder


@click.command()
@setting("--host", default="0.0.0.0", envvar="SCOREKEEPER_HOST", help="The address to listen on.")
@setting(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    envvar="SCOREKEEPER_PORT",
    help="0 takes any free port.",
)
@data_option
@setting(
    "--daily-backups",
    type=click.IntRange(0),
    default=DAILY_BACKUPS,
    envvar="SCOREKEEPER_DAILY_BACKUPS",
    help="How many to keep, under backups/ in the data folder. 0 makes none.",
)
@setting(
    "--public-url",
    metavar="URL",
    callback=_check_public_url,
    envvar="SCOREKEEPER_PUBLIC_URL",
    help="What links and QR codes begin with, if not this machine's own address. "
    "With a path, the app lives under it.",
)
@setting(
    "--trusted-proxies",
    type=click.IntRange(0),
    default=0,
    envvar="SCOREKEEPER_TRUSTED_PROXIES",
    help="How many proxies stand in front. Their X-Forwarded-For and -Host are believed.",
)
@setting(
    "--host-page/--no-host-page",
    default=None,
    envvar="SCOREKEEPER_HOST_PAGE",
    help="The page that opens every table. On, unless there is a public URL or a proxy.",
)
@setting(
    "--browser/--no-browser",
    default=True,
    envvar="SCOREKEEPER_BROWSER",
    help="Open the host page, if this machine has a screen.",
)
@setting(
    "--pocket",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    callback=_check_pocket,
    envvar="SCOREKEEPER_POCKET",
    help="What `scorekeeper pocket` wrote, to offer under HTTPS.",
)
@setting(
    "--club-password",
    callback=_check_club_password,
    envvar="SCOREKEEPER_CLUB_PASSWORD",
    help="What a phone must give before its first new table. Other users of this machine can see "
    "a flag, so prefer the variable.",
)
@setting(
    "--new-tables-per-hour",
    type=click.IntRange(1),
    default=PER_HOUR,
    envvar="SCOREKEEPER_NEW_TABLES_PER_HOUR",
    help="The most from one address.",
)
@setting(
    "--wrong-links-per-hour",
    type=click.IntRange(1),
    default=PER_HOUR,
    envvar="SCOREKEEPER_WRONG_LINKS_PER_HOUR",
    help="The most from one address. It may try as many wrong club passwords.",
)
def serve(
    host: str,
    port: int,
    data: Path | None,
    daily_backups: int,
    public_url: str | None,
    trusted_proxies: int,
    host_page: bool | None,
    browser: bool,
    pocket: Path | None,
    club_password: str | None,
    new_tables_per_hour: int,
    wrong_links_per_hour: int,
) -> None:
    """Run the app, for this computer and the phones on its network."""
    try:
        host, port = claim(host, port)
    except CannotListen as error:
        raise BadInput(str(error)) from None
    url = database_url(data)
    # Migrate here, where a fault is a message and not a worker's traceback.
    with store_errors():
        Store.open(url).close()
    if host_page is None:
        # A public host has other people's tables, so there it must be asked for.
        host_page = not (public_url or trusted_proxies)
    settings = Settings(
        url,
        data_location=shown_url(url),
        data_folder=data_folder(data),
        daily_backups=daily_backups,
        host=host,
        port=port,
        public_url=public_url,
        trusted_proxies=trusted_proxies,
        host_key=secrets.token_hex(12) if host_page else None,
        club_password=club_password,
        pocket=pocket,
        new_tables_per_hour=new_tables_per_hour,
        wrong_links_per_hour=wrong_links_per_hour,
    )
    run(settings, when_ready=partial(welcome, settings, browser=browser))
