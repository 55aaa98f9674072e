"""Whether a home-made sheet's last game goes on here. `homemade.Choices` has the rest."""

from flask_babel import lazy_gettext as _
from wtforms import BooleanField

from scorekeeper.web.forms.fields import UNSIGNED, Form, WholeField


class GoingOnForm(Form):
    unfinished = BooleanField(_("The last game is not over: go on with it here"))
    limit = WholeField(_("Limit"), render_kw=UNSIGNED)
