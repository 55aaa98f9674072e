"""Buli's money, and the rules that have a price: buying back, joining and stopping."""

from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.money import Money
from scorekeeper.rules.reasons import N_, Reason, plural_phrase
from scorekeeper.rules.rulebook import shared
from scorekeeper.rules.rulebook.paragraphs import (
    NO,
    YES,
    Faq,
    OurReading,
    Passages,
    faq,
    filled,
    paragraph,
)
from scorekeeper.rules.rulebook.shared import SILENT

NO_MONEY = N_("This table plays without money.")
NO_BUY_BACKS = N_("This table allows no buy-backs.")
MOST_BUY_BACKS = plural_phrase(
    "rulebook.most_buy_backs",
    "Each player may buy back %(count)s time at most.",
    "Each player may buy back %(count)s times at most.",
)


def for_money(
    rules: BuliRules, id: str, question: str, lead: bool | Money | None, sentence: str | Reason
) -> Faq:
    """Make a question about money, with a fixed answer for a table that plays without."""
    return faq(id, question, lead, sentence) if rules.unit else faq(id, question, None, NO_MONEY)


@paragraph("buy-back", N_("Buying back"))
def buy_back(rules: BuliRules) -> Passages:
    fee, allowed = rules.money(rules.buy_back_units), rules.max_buy_backs != 0
    if not allowed:
        terms = filled(NO_BUY_BACKS)
    elif fee.coins:
        terms = filled(
            N_(
                "If you are out, you may buy back between hands for %(fee)s into the kitty, on the "
                "highest total among those in."
            ),
            fee=fee,
        )
    else:
        terms = filled(
            N_(
                "If you are out, you may buy back between hands for nothing, on the highest total "
                "among those in."
            )
        )
    yield faq("buy-back", N_("I am out. Can I come back?"), allowed, terms)
    yield faq(
        "buy-back-fee",
        N_("What does a buy-back cost?"),
        fee if allowed and fee.coins else None,
        terms,
    )
    yield faq("buy-back-total", N_("What total do I come back on?"), None, terms)
    if allowed and not rules.last_chance:
        yield N_("Two or more must still be in, unless you threw in the latest hand.")
    if rules.max_buy_backs is None:
        times = filled(N_("You may buy back any number of times."))
    else:
        times = MOST_BUY_BACKS(count=rules.max_buy_backs) if allowed else terms
    yield faq("buy-back-times", N_("How often may I buy back?"), None, times)
    if allowed and rules.unit:
        yield OurReading(
            N_("The original asks 3 Ft. We scale that with the stake, and put it in the kitty."),
            aside=True,
        )


@paragraph("reopening", N_("Buying back against the last player"), also=("max_buy_backs",))
def reopening(rules: BuliRules) -> Passages:
    if rules.max_buy_backs == 0:
        lead, may = NO, NO_BUY_BACKS
    elif rules.last_chance:
        lead, may = (
            YES,
            N_(
                "With only one player in, anyone who is out may still buy back, and then the buli "
                "reopens and nobody has won yet."
            ),
        )
    else:
        lead, may = (
            None,
            N_(
                "With only one player in, you may buy back only if you threw in the latest hand, "
                "and then the buli reopens and nobody has won yet."
            ),
        )
        yield OurReading(N_("The original promises a way back to anyone who throws in."))
    yield faq("reopening", N_("May I buy back when only one player is left?"), lead, may)


@paragraph("stakes", N_("The stake"))
def stakes(rules: BuliRules) -> Passages:
    stake = rules.money(1)
    text = N_("The stake is %(stake)s, and payments are counted in stakes.")
    yield for_money(rules, "stakes", N_("What is the stake?"), stake, filled(text, stake=stake))
    yield faq(
        "no-money",
        N_("May we play without money, or in another currency?"),
        YES,
        N_("The table sets its own stake and currency, and a stake of 0 plays without money."),
    )


@paragraph("payments", N_("Paying the finisher"))
def payments(rules: BuliRules) -> Passages:
    knock, rummy = rules.money(rules.knock_units), rules.money(rules.rummy_units)
    text = N_(
        "Everyone else who was dealt in pays the finisher: %(knock)s for a knock, and "
        "%(rummy)s for a rummy or a special hand."
    )
    pays = filled(text, knock=knock, rummy=rummy)
    yield for_money(rules, "payments", N_("Who pays whom after a hand?"), None, pays)
    yield for_money(rules, "knock-pays", N_("What do we pay for a knock?"), knock, pays)
    yield for_money(
        rules, "rummy-pays", N_("What do we pay for a rummy or a special hand?"), rummy, pays
    )
    yield for_money(
        rules,
        "out-pays",
        N_("Do I pay for a hand when I am already out?"),
        NO,
        N_("A player who is out, or who sits the hand out, pays nothing for it."),
    )
    if rules.unit:
        yield OurReading(N_("The original sets no payment for a special hand."), aside=True)


@paragraph("prize", N_("The prize"))
def prize(rules: BuliRules) -> Passages:
    amount, lead = rules.money(rules.prize_units), None
    if rules.kis_buli == "short" or not amount.coins:
        paid = odd = filled(N_("There is no prize beyond the kitty."))
        if rules.unit:
            yield SILENT
    elif rules.prize_from == "each":
        paid = odd = filled(N_("Every other player pays the winner %(prize)s."), prize=amount)
    else:
        text = N_(
            "The winner of the buli gets %(prize)s besides the kitty, and all the others share "
            "the cost, newcomers too."
        )
        lead, paid = amount, filled(text, prize=amount)
        odd = filled(
            N_(
                "The prize is shared in whole coins, and the worst placed pay the odd ones, one "
                "each, in seat order among equals."
            )
        )
        yield OurReading(N_("The original names the prize, but not who pays it."))
    yield for_money(rules, "prize", N_("What does the winner of the buli get?"), lead, paid)
    yield for_money(rules, "prize-payers", N_("Who pays the prize?"), None, paid)
    yield for_money(rules, "odd-coins", N_("What if the prize does not divide evenly?"), None, odd)


@paragraph("kitty", N_("The kitty"))
def kitty(rules: BuliRules) -> Passages:
    yield for_money(
        rules,
        "kitty",
        N_("What goes into the kitty, and who gets it?"),
        None,
        N_(
            "Fees go into the kitty, and the winner of the buli takes whatever is still in it "
            "at the end."
        ),
    )
    if rules.unit:
        yield OurReading(N_("The original does not say where the fees go."))


@paragraph("settling", N_("Settling up"))
def settling(rules: BuliRules) -> Passages:
    yield for_money(
        rules,
        "settling",
        N_("When and how do we settle up?"),
        None,
        N_(
            "Pay as you go or settle at the end: the players’ balances and the kitty always add up "
            "to zero."
        ),
    )
    if rules.unit:
        yield SILENT


@paragraph("joining", N_("Joining late"))
def joining(rules: BuliRules) -> Passages:
    if (fee := rules.money(rules.buy_back_units)).coins:
        text = N_(
            "While the buli runs, a newcomer joins between hands for %(fee)s into the kitty, on "
            "the highest total among those in."
        )
        yield from shared.joining(filled(text, fee=fee))
    else:
        yield from shared.joining(shared.JOINS)
        yield N_("Nobody may join once the buli is over.")
    yield SILENT


@paragraph("ending-early", N_("Stopping early"))
def ending_early(rules: BuliRules) -> Passages:
    yield shared.ending_early()
    if rules.unit:
        after = N_(
            "After an early stop no prize is paid, no kis buli is decided, nobody buys back, and "
            "what is still in the kitty goes back to those who paid it in."
        )
    else:
        after = N_("After that nobody may buy back, and an unfinished kis buli has no winner.")
    yield faq("stopping-money", N_("What happens to the money if we stop early?"), None, after)
    yield SILENT
