"""Refuses a change of currency that would lose the stake that each hand was played for."""

from collections.abc import Sequence

from scorekeeper.rules.house import Coins, HouseRules
from scorekeeper.rules.money import Money, coin_digits
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.scoring.lines import Line

LEAVE_STAKE = Phrase(
    "stakes.leave",
    "The stake changed during this game: %(stakes)s. "
    "Leave the stake as it is, and each hand keeps its own in %(currency)s.",
    "rule-changes",
)
OTHER_COINS = Phrase(
    "stakes.other_coins",
    "The stake changed during this game: %(stakes)s. "
    "%(new)s has other decimals, so the hands cannot keep their stakes. "
    "Stay with %(old)s, or first save one stake from the start and then change the currency.",
    "rule-changes",
)


def rules_played_by(was: Sequence[Line], now: Sequence[Line]) -> list[tuple[HouseRules, ...]]:
    """Pair the rules before and after an amendment, wherever a stake applies.

    That is at each hand, at any other move that moved money, and for the next hand.
    """
    amended = {line.number: line for line in now}
    played = [
        (line, amended[line.number])
        for line in was
        if line.number in amended and (line.hand or line.after.money() != line.before.money())
    ]
    return [(old.after.rules, new.after.rules) for old, new in [*played, (was[-1], now[-1])]]


def require_stakes_kept(was: Sequence[Line], now: Sequence[Line]) -> None:
    """Refuse the amended lines where their new currency merges or distorts the game's stakes.

    A log holds stakes as bare coins, and one set from the start replaces all that came before it.
    """
    old_currency, new_currency = was[-1].after.currency, now[-1].after.currency
    if not old_currency or not new_currency or old_currency == new_currency:
        return
    pairs = rules_played_by(was, now)
    for key, rule in was[-1].after.rules.declared().items():
        if not isinstance(rule.values, Coins):
            continue
        stakes = {old.get(key): new.get(key) for old, new in pairs}
        shown = [Money(coins, old_currency) for coins in stakes]
        if coin_digits(old_currency) != coin_digits(new_currency):
            if not _in_proportion(stakes):
                reason = OTHER_COINS(stakes=shown, old=old_currency, new=new_currency)
                raise Illegal(reason, "currency")
        elif len(set(stakes.values())) < len(stakes):
            raise Illegal(LEAVE_STAKE(stakes=shown, currency=new_currency), "currency")


def _in_proportion(stakes: dict[int, int]) -> bool:
    """Does one rate turn each old stake into its new one?"""
    highest = max(stakes)
    return all(new * highest == old * stakes[highest] for old, new in stakes.items())
