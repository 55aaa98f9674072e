"""The step that every way in goes through: is it the same table, and is Dora the same as Dóra?

Each function raises its question as the response. The page then posts the form again, answered.
"""

from collections.abc import Callable, Collection, Sequence

from flask import abort, make_response, render_template, request
from werkzeug.datastructures import MultiDict

from scorekeeper.play.importing import new_table_id
from scorekeeper.play.known_tables import match_names, tables_with_names
from scorekeeper.rules.text import name_key
from scorekeeper.store import Role
from scorekeeper.web.access import device, store
from scorekeeper.web.questions import render_question
from scorekeeper.web.submission import read_key

NEW_TABLE = "new_table"
TABLES_OFFERED = 3


def ask_if_same_table(
    names: Sequence[str],
    address: Callable[[str | None], str],
    *,
    posted: MultiDict[str, str] | None = None,
    role: Role = Role.PLAYER,
) -> None:
    """Ask before a table is made for people who play at one that this phone knows.

    `address` gives where the form is posted for a table, or for none.
    """
    posted = request.form if posted is None else posted
    # The second of two taps finds the table that the first has just made.
    if NEW_TABLE in posted or store().links.access(
        device(), new_table_id(device(), read_key(posted))
    ):
        return
    if found := tables_with_names(store(), device(), names, role)[:TABLES_OFFERED]:
        page = render_template(
            "decide/same_table.html", found=found, address=address, posted=posted
        )
        abort(make_response(page))


def as_the_table_spells(
    table_id: str, names: Sequence[str], *, besides: Collection[str] = ()
) -> dict[str, str]:
    """Return the table's own spelling of each typed name, asking where the accents differ.

    `besides` are people whom the names cannot mean, by id.
    """
    known = [each.name for each in store().people.of_table(table_id) if each.id not in besides]
    spelled = {name: name for name in names}
    for typed, person in match_names(names, known).items():
        field = f"same:{typed}"
        if name_key(typed) == name_key(person) or request.form.get(field) == "yes":
            spelled[typed] = person
        elif field not in request.form:
            facts = {"typed": typed, "person": person, "field": field, "posted": request.form}
            abort(make_response(render_question("same_person", **facts)))
    return spelled
