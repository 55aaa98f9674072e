"""Opening a table's link: the browser gets a lasting grant, and an address with no token in it."""

import re

from flask import (
    Blueprint,
    Response,
    abort,
    flash,
    redirect,
    render_template,
    request,
    session,
)
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from markupsafe import Markup

from scorekeeper.play.running_games import LATEST_GAMES, under_way
from scorekeeper.store import Access, Role
from scorekeeper.web import rate_limits
from scorekeeper.web.access import device, store
from scorekeeper.web.addresses import phone_origins
from scorekeeper.web.device import device_in
from scorekeeper.web.responses import keep_secret
from scorekeeper.web.screens.table import where_to_go

bp = Blueprint("join", __name__)

# What fetches a link to draw its preview in a chat. Signal signs as WhatsApp, iMessage as Facebook.
_PREVIEWER = re.compile(
    r"whatsapp|facebookexternalhit|facebot|meta-external|viber|mattermost|synapse|mastodon|cardyb"
    r"|(telegram|twitter|slack|discord|linkedin|apple|google|bing|reddit)bot|slack-img"
    r"|preview|embedly|iframely|snippet|compatible;.*(bot|spider|crawler)",
    re.IGNORECASE,
)


@bp.get("/j/<token>")
def follow(token: str) -> ResponseReturnValue:
    if _PREVIEWER.search(request.user_agent.string[:500]) and "open" not in request.args:
        origin = next(iter(phone_origins()), request.host_url.rstrip("/"))
        return render_template("table/invitation.html", origin=origin)
    rate_limits.refuse_guessing()
    link = store().links.find(token)
    if link is None:
        rate_limits.count_wrong_link()
        abort(
            404,
            _(
                "This link opens no table. It may have been cut short or replaced, or the table "
                "deleted. Ask a player to tap “Invite players”, and scan the code."
            ),
        )
    table_id, role = link
    if device_in(request.headers.get("Cookie", "")):
        store().links.open(token, device())
    else:
        session["link"] = token
    access = store().links.access(device(), table_id) or Access(role)
    latest = store().games.of_table(table_id, LATEST_GAMES)
    if latest and access.role < Role.KEEPER and access.seat is None:
        flash(Markup(render_template("rulebook/offer.html", game=latest[0])))
    return redirect(where_to_go(table_id, access.role, access.person, under_way(latest)), 303)


@bp.before_app_request
def _grant_on_return() -> None:
    """A newcomer gets its grant once it shows that it keeps cookies, which no previewer does."""
    if request.endpoint != "static" and (token := session.get("link")):
        store().links.open(token, device())
        del session["link"]


@bp.after_request
def _hide(response: Response) -> Response:
    return keep_secret(response)
