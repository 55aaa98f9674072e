"""Addresses: the one that other phones can reach us by, and whether one is our own."""

import re

_LOCAL_PATH = re.compile(r"/(?![/\\])[^\x00-\x1f\x7f\\]*")


def local_or_home(target: str | None) -> str:
    """Where to go next, if that is a page of this site."""
    return target if target and _LOCAL_PATH.fullmatch(target) else "/"
