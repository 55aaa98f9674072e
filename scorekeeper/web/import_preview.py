"""What every import and merge shares: the tables that may be added to, and the one preview."""

from collections.abc import Callable

from flask import abort, render_template, request
from flask_babel import gettext as _

from scorekeeper.ledger.combining.questions import Answers, MergeQuestion
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.play.importing import Import, bills_by_answer
from scorekeeper.rules.reasons import Reason, Refusal
from scorekeeper.store import Role, Table
from scorekeeper.web.access import TableVisit, device, store, visit_table
from scorekeeper.web.new_tables import allow_new_table

TABLES_OFFERED = 12


def posted_answer(question: MergeQuestion) -> str | None:
    return request.form.get(question.key)


class Preview:
    """An import as the posted answers leave it, ready to be shown or saved.

    `work_out` makes the import from some answers. `adding` is the `Import` that the posted
    answers give, and `fault` is why it cannot be saved as it is.
    """

    def __init__(self, work_out: Callable[[Answers], Import]) -> None:
        self.fault: Reason | str | None = None
        try:
            self.adding = work_out(posted_answer)
        except Refusal as refusal:
            # Its answers about people contradict each other, so they are asked afresh.
            self.adding, self.fault = work_out(lambda _question: None), refusal.reason
        try:
            self.adding.check()
        except Refusal as refusal:
            self.fault = refusal.reason

    @property
    def seen(self) -> str:
        """A digest of what the preview shows, which its form sends back.

        It changes with the table, the records, the people asked about and what is replaced.
        """
        adding = self.adding
        suggested = [question.key for question in adding.combined.questions if question.suggested]
        records = [*adding.theirs.games, *adding.theirs.results]
        return fingerprint(adding.table_id, records, suggested, adding.replaced_digest)

    def save(self) -> bool:
        """Store it if the form says to, and nothing about it is unseen or unanswered."""
        if "keep" not in request.form or self.fault:
            return False
        if self.adding.combined.has_changes and request.form.get("seen") != self.seen:
            self.fault = _("What the table gets has changed. Check it, and go on.")
            return False
        if self.adding.makes_a_table:
            allow_new_table()
        try:
            if self.adding.save():
                return True
            self.fault = _("Nothing is saved yet. There is a question to answer first.")
        except Refusal as refusal:
            self.fault = refusal.reason
        return False

    def page(self, **context: object) -> tuple[str, int]:
        """Draw the preview. The status is 422 where the form asked to save and that failed."""
        page = render_template(
            "importing/preview.html", preview=self, **question_values(self.adding), **context
        )
        return page, 422 if "keep" in request.form else 200


def question_values(adding: Import) -> dict[str, object]:
    """Return the values that importing/questions.html needs."""
    combined = adding.combined
    names = {combined.ids[own]: person.name for own, person in adding.theirs.people.items()}
    for table in (combined.before, combined.table):
        names |= {own: person.name for own, person in table.people.items()}
    return {"combined": combined, "names": names, "bills": bills_by_answer(combined)}


def tables_offered(wanted: str, role: Role) -> list[Table]:
    """List the tables where this phone has that role and may save, with `wanted` first."""
    latest = (table.id for table in store().tables.of_device(device(), TABLES_OFFERED))
    ids = (own for own in dict.fromkeys([wanted, *latest]) if store().links.access(device(), own))
    return [at.table for at in map(visit_table, ids) if at.may_save and at.role >= role]


def visit_to_add_to(table_id: str | None, role: Role = Role.PLAYER) -> TableVisit | None:
    """Return the visit to a table that this phone may import into, or None for a new table."""
    if not table_id:
        return None
    if not (visit := visit_table(table_id, role)).may_save:
        abort(403, _("At this table only the scorekeeper can import a game."))
    return visit
