"""The form that says who is the same person as whom."""

from collections.abc import Sequence
from typing import Self

from flask_babel import gettext as _

from scorekeeper.store import Person
from scorekeeper.web.forms.fields import Form, radios


class SamePersonForm(Form):
    @classmethod
    def among(cls, people: Sequence[Person]) -> Self:
        names = {person.id: person.name for person in people}
        return cls.with_fields({"heir": radios(_("Is the same person as"), names)})()
