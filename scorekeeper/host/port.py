"""Checking the port before the server takes it, and waiting until the server answers on it."""

import errno
import socket
import sys
import time


class CannotListen(Exception):
    """The message says why, and what to do."""


def claim(host: str, port: int) -> tuple[str, int]:
    """Check that a port is free, and return the numeric address and the port (any for 0).

    Granian would not notice: it shares a port with another granian, and each gets half the phones.
    """
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda one: one[0] != socket.AF_INET)
        with socket.socket(family) as probe:
            if sys.platform == "win32":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
            else:
                # The last run's closing connections do not count as use.
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind(address)
            return str(address[0]), probe.getsockname()[1]
    except (OSError, UnicodeError) as error:
        raise CannotListen(_explain(error, host, port)) from None


def _explain(error: Exception, host: str, port: int) -> str:
    code = getattr(error, "errno", None)
    other = port + 1 if 1024 <= port < 65535 else 8000
    if code == errno.EADDRINUSE:
        return (
            f"Port {port} is in use. Is Scorekeeper already running in another window? "
            f"Stop that, or choose another port: scorekeeper --port {other}"
        )
    if code == errno.EACCES:
        return f"This system does not let you use port {port}. Try: scorekeeper --port {other}"
    return f"Cannot listen on {host!r} ({error}). --host takes an address of this machine."


def own_address(host: str) -> str:
    """Return the address at which this machine reaches a server that listens on `host`."""
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def wait_until_listening(host: str, port: int) -> None:
    while True:
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            probe.settimeout(1)
            if probe.connect_ex((own_address(host), port)) == 0:
                return
        time.sleep(0.03)
