"""A table's links as text, and any link as a QR code."""

from flask import url_for
from markupsafe import Markup

from scorekeeper.store import Role

# As addresses and forms spell them, in the order that pages offer them.
ROLES = {"players": Role.PLAYER, "watch": Role.WATCH, "scorekeeper": Role.KEEPER}
LONGEST_ADDRESS = 300


def link_url(origin: str, token: str) -> str:
    return origin + url_for("links.follow", token=token)


def qr_code(url: str) -> Markup:
    """Draw a QR code as SVG. It is dark on white in either theme, which every camera reads."""
    import segno  # not at the top, where the pocket edition's start would pay for it

    # A game's link needs the largest squares that it can get. It looks random under any mask, and
    # trying all eight would take a phone a second.
    is_long = len(url) > LONGEST_ADDRESS
    code = segno.make_qr(url, error="l", mask=0) if is_long else segno.make_qr(url, error="m")
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))
