"""Who may buy back. The scoring and the referee both ask here."""

from scorekeeper.rules.buli.house import MOST_PLAYERS, BuliRules
from scorekeeper.rules.reasons import Phrase, Reason, plural_phrase
from scorekeeper.rules.scoring.moves import TABLE_FULL

STOPPED = Phrase(
    "buli.buy_back.stopped", "The game was ended early, so nobody can buy back.", "ending-early"
)
TOO_LATE = Phrase(
    "buli.buy_back.too_late",
    "With one player left, you can buy back only if you have just thrown in.",
    "reopening",
)
NOT_PLAYED = Phrase("buli.buy_back.not_played", "This table plays without buy-backs.", "buy-back")
USED_UP = plural_phrase(
    "buli.buy_back.used_up",
    "A player may buy back only %(count)s time.",
    "A player may buy back only %(count)s times.",
    "buy-back",
)


def why_no_buy_back(
    rules: BuliRules, *, players_in: int, bought: int, threw_in: bool, stopped: bool
) -> Reason | None:
    """What keeps an out player from buying back, or None if they may."""
    if stopped:
        return STOPPED()
    if rules.max_buy_backs is not None and bought >= rules.max_buy_backs:
        return USED_UP(count=rules.max_buy_backs) if rules.max_buy_backs else NOT_PLAYED()
    if players_in < 2 and not (threw_in or rules.last_chance):
        return TOO_LATE()
    if players_in >= MOST_PLAYERS:
        return TABLE_FULL(most=MOST_PLAYERS)
    return None
