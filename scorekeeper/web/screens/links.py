"""The secret links that let phones in: opening one, sharing and replacing one, and the host page.

Opening a link gives the browser a lasting grant, and an address with no token in it. Share shows
one link at a time, so that holding up a phone shows only the one meant.
"""

import hashlib
import hmac
import re
from typing import NoReturn

from flask import (
    Blueprint,
    Response,
    abort,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from markupsafe import Markup

from scorekeeper.play.running_games import LATEST_GAMES, under_way
from scorekeeper.store import Access, Role
from scorekeeper.web import rate_limits
from scorekeeper.web.access import device, store, visit_table
from scorekeeper.web.addresses import chosen_origin, likeliest_origin, phone_origins
from scorekeeper.web.device import device_in
from scorekeeper.web.qr import ROLES, link_url, qr_code
from scorekeeper.web.responses import keep_secret
from scorekeeper.web.screens.table import where_to_go
from scorekeeper.web.settings import settings

bp = Blueprint("links", __name__)

# What fetches a link to draw its preview in a chat. Signal signs as WhatsApp, iMessage as Facebook.
_PREVIEWER = re.compile(
    r"whatsapp|facebookexternalhit|facebot|meta-external|viber|mattermost|synapse|mastodon|cardyb"
    r"|(telegram|twitter|slack|discord|linkedin|apple|google|bing|reddit)bot|slack-img"
    r"|preview|embedly|iframely|snippet|compatible;.*(bot|spider|crawler)",
    re.IGNORECASE,
)

# Tables on a page. `scorekeeper tables` lists any number.
PAGE = 6
MOST_PAGES = 1000


@bp.get("/j/<token>")
def follow(token: str) -> ResponseReturnValue:
    if _PREVIEWER.search(request.user_agent.string[:500]) and "open" not in request.args:
        return render_template("table/invitation.html", origin=likeliest_origin())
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


@bp.get("/t/<table_id>/share")
def share(table_id: str) -> str:
    visit = visit_table(table_id)
    tokens = store().links.of_table(table_id, visit.role)
    offered = [name for name, role in ROLES.items() if role in tokens]
    link = request.args.get("link", "")
    if link not in offered:
        link = offered[0]
    origins = phone_origins()
    origin = chosen_origin(origins, request.args.get("address"))
    url = link_url(origin or request.host_url.rstrip("/"), tokens[ROLES[link]])
    return render_template(
        "share/show.html",
        at=visit,
        offered=offered,
        link=link,
        url=url,
        code=qr_code(url) if origin else None,
        origins=origins,
        origin=origin,
    )


@bp.route("/t/<table_id>/share/<link>/replace", methods=["GET", "POST"])
def replace(table_id: str, link: str) -> ResponseReturnValue:
    visit = visit_table(table_id, Role.KEEPER)
    if link not in ROLES:
        abort(404)
    if request.method != "POST":
        return render_template("share/replace.html", at=visit, link=link)
    if ROLES[link] == Role.KEEPER and "all" in request.form:
        # The greatest first, so that whoever holds it cannot read the other two anew.
        for role in sorted(Role, reverse=True):
            store().links.replace(table_id, role, device())
        flash(_("All three links are new. The old ones no longer work."))
    else:
        store().links.replace(table_id, ROLES[link], device())
        flash(_("This is the new link. The old one no longer works."))
    return redirect(url_for("links.share", table_id=table_id, link=link), 303)


@bp.get("/host/<key>")
def enter_host_page(key: str) -> ResponseReturnValue:
    """Trades the secret for a cookie, since this page is shown to the whole room."""
    rate_limits.refuse_guessing()
    if not _is_key(_digest(key)):
        rate_limits.count_wrong_link()
        _closed()
    session["host"] = _digest(key)
    return redirect(url_for("links.host_page"), 303)


@bp.get("/host")
def host_page() -> str:
    if not _is_key(session.get("host", "")):
        _closed()
    page = min(max(1, request.args.get("page", 1, type=int)), MOST_PAGES)
    tables = store().tables.all(limit=page * PAGE + 1)[(page - 1) * PAGE :]
    origins = phone_origins()
    return render_template(
        "host/show.html",
        tables=[
            (
                table,
                store().people.of_table(table.id),
                store().links.of_table(table.id, Role.KEEPER),
            )
            for table in tables[:PAGE]
        ],
        page=page,
        more=len(tables) > PAGE and page < MOST_PAGES,
        origins=origins,
        origin=chosen_origin(origins, request.args.get("address")),
        settings=settings(),
        roles=ROLES,
        link_url=link_url,
        qr_code=qr_code,
    )


@bp.after_request
def _hide(response: Response) -> Response:
    return keep_secret(response)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


def _is_key(digest: str) -> bool:
    key = settings().host_key
    return key is not None and hmac.compare_digest(digest, _digest(key))


def _closed() -> NoReturn:
    abort(
        404,
        _(
            "The host page has a new address each time Scorekeeper starts. Look for it in the "
            "window where it is running, or in host-page.txt in its data folder."
        ),
    )
