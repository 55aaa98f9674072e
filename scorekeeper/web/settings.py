"""What a host can set. `scorekeeper serve` fills this in from its flags and the environment."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from flask import current_app

from scorekeeper.ledger.sizes import ON_A_PHONE, ON_A_SERVER, Room

# A club of fifty tables behind one router uses a tenth of this.
PER_HOUR = 600
DAILY_BACKUPS = 30


@dataclass(frozen=True, slots=True)
class Settings:
    database_url: str = field(repr=False)
    # Where the data lives, in words for the host page: no password in it.
    data_location: str = ""
    # The folder that holds backups/, and how many daily backups a server keeps there.
    data_folder: Path | None = None
    daily_backups: int = DAILY_BACKUPS
    # Where the server listens.
    host: str = "0.0.0.0"
    port: int = 8000
    # What links and QR codes begin with, where a request cannot tell. No slash at the end.
    public_url: str | None = None
    # How many proxies stand in front. With none, only a forwarded https is believed.
    trusted_proxies: int = 0
    # The secret that opens the host page. With none, there is no host page.
    host_key: str | None = field(default=None, repr=False)
    # What a phone must give before its first new table. With none, anyone may start one.
    club_password: str | None = field(default=None, repr=False)
    # A built pocket edition, to offer under HTTPS.
    pocket: Path | None = None
    # The pocket edition: there are no other phones, and responses cross no network.
    one_phone: bool = False
    # For each address.
    new_tables_per_hour: int = PER_HOUR
    wrong_links_per_hour: int = PER_HOUR

    @property
    def room(self) -> Room:
        """How large a table may grow. A phone has less memory to import its file with."""
        return ON_A_PHONE if self.one_phone else ON_A_SERVER

    @property
    def subpath(self) -> str:
        """The path that the app lives under, such as /scores. Empty if it has none."""
        return urlsplit(self.public_url or "").path


def settings() -> Settings:
    found: Settings = current_app.extensions["settings"]
    return found
