"""The games that the app keeps score for."""

from scorekeeper.rules.buli.kind import BULI
from scorekeeper.rules.yaniv.kind import YANIV

KINDS = {kind.key: kind for kind in (YANIV, BULI)}
