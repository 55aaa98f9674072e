"""What start-up prints, and the browser that it opens."""

import io
import os
import sys
import webbrowser
from contextlib import suppress

import click
import colorama
import segno

from scorekeeper.host.port import own_address
from scorekeeper.web.addresses import is_only_ours, listening_origins, origin
from scorekeeper.web.settings import Settings

HOST_PAGE_FILE = "host-page.txt"


def welcome(settings: Settings, *, browser: bool) -> None:
    colorama.just_fix_windows_console()  # else the classic one prints the colours' codes
    click.echo(banner(settings, announce_host_page(settings)))
    if browser and settings.host_key and has_screen():
        with suppress(webbrowser.Error):
            webbrowser.open(host_page(settings))


def host_page(settings: Settings, base: str | None = None) -> str:
    """Return the host page's address under `base`, or else on this computer."""
    return f"{base or origin(own_address(settings.host), settings.port)}/host/{settings.host_key}"


def announce_host_page(settings: Settings) -> str | None:
    """Return the line that gives the host page's address, or names a private file that has it."""
    if settings.data_folder:
        # An earlier start's address opens nothing, and its file may be readable by others.
        with suppress(OSError):
            (settings.data_folder / HOST_PAGE_FILE).unlink()
    if not settings.host_key:
        return None
    if is_private_terminal():
        return f"Host page (opens every table, so keep it private): {host_page(settings)}"
    if settings.data_folder is None:
        return "Host page: start Scorekeeper in a terminal to see its address."
    file = settings.data_folder / HOST_PAGE_FILE
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600, exist_ok=False)
        file.write_text(host_page(settings, settings.public_url) + "\n", encoding="utf-8")
    except OSError as error:
        return f"Host page: cannot write its address to {file} ({error.strerror})."
    return f"Host page: its address is a secret, so it is in {file}"


def is_private_terminal() -> bool:
    """Whether what is printed goes to a person's screen, and not to a file, a pipe or a log."""
    if sys.stdout is None or not sys.stdout.isatty():
        return False
    # Process 1 has a terminal only in a container, as with `docker run -t`, which logs it.
    return sys.platform == "win32" or os.getsid(0) != 1


def banner(settings: Settings, host_page_line: str | None = None) -> str:
    origins = listening_origins(settings.host, settings.port)
    if settings.public_url:
        origins = [settings.public_url]
    lines = ["", "Scorekeeper is running.", ""]
    if origins:
        who = "Phones" if settings.public_url else "Phones on the same network"
        lines += [*terminal_qr_code(origins[0]), "", f"{who}: {click.style(origins[0], bold=True)}"]
        lines += [f"  or: {other}" for other in origins[1:]]
        if origins[0].startswith("http:"):
            lines.append("Plain HTTP is not encrypted, so use it on a Wi-Fi that you trust.")
    elif settings.host not in ("0.0.0.0", "::") and is_only_ours(settings.host):
        lines.append("Only this computer can connect. To let phones in, leave out --host.")
    else:
        lines.append("This computer is on no network. Join a Wi-Fi, then reload the host page.")
    lines.append(f"On this computer: {origin(own_address(settings.host), settings.port)}")
    if host_page_line:
        lines.append(host_page_line)
    lines += [f"Data: {settings.data_location}", "", "Press Ctrl+C to stop."]
    return "\n".join(lines)


def terminal_qr_code(url: str) -> list[str]:
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, border=2, compact=True)
    # The blocks are the light modules, so a light terminal would invert the code.
    return [
        "  " + click.style(line, fg="bright_white", bg="black")
        for line in drawn.getvalue().splitlines()
    ]


def has_screen() -> bool:
    """Tell whether there is a desktop. Without one, `webbrowser` may start a text browser."""
    if any(os.environ.get(name) for name in ("SSH_CONNECTION", "SSH_TTY", "CI")):
        return False
    on_desktop = sys.platform in ("win32", "darwin")
    return on_desktop or any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY"))
