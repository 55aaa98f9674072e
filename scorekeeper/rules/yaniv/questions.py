"""What the referee can be asked about Yaniv."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from scorekeeper.rules.cards.card import Cards, check_pack
from scorekeeper.rules.cards.melds import Meld, as_kind, what_they_make
from scorekeeper.rules.cards.notation import read_shown, suitless
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason
from scorekeeper.rules.referee import (
    CLAIMED,
    IS_KIND,
    KIND,
    AnswerReader,
    Assessment,
    BetterLayout,
    CardRow,
    Field,
    RefereeQuestion,
    Ruling,
)
from scorekeeper.rules.yaniv.count import ADDS_UP, hand_value, sum_of_values, why_too_many
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.showdown import IS_ASSAF, WHO_WINS, rule_assaf, rule_showdown
from scorekeeper.rules.yaniv.state import MOST_PLAYERS, YanivState
from scorekeeper.rules.yaniv.throws import judge_throw, takeable

THROWN, HELD = Label(N_("Thrown")), Label(N_("Cards held"))
MAY_THROW = Phrase("yaniv.throw.question", "May these be thrown together?")
MAY_THROW_ONE = Phrase("yaniv.throw.question_one", "May this card be thrown?")
LEGAL = {
    "single": Phrase("yaniv.throw.single", "A single card.", "throws"),
    "set": Phrase("yaniv.throw.set", "A set.", "sets"),
    "run": Phrase("yaniv.throw.run", "A run.", "runs"),
}
ILLEGAL = Phrase("yaniv.throw.illegal", "These cards may not be thrown together.", "throws")
INSTEAD = Phrase("yaniv.throw.instead", "Some of them may be thrown together.", "throws")
WHICH_TO_TAKE = Phrase("yaniv.take.which", "Which cards may be taken?")
MAY_TAKE = Phrase("yaniv.take.one", "Only %(card)s may be taken.", "taking")
MAY_TAKE_ONE_OF = Phrase("yaniv.take.one_of", "Any one of %(cards)s may be taken.", "taking")
MAY_TAKE_IT = Phrase("yaniv.take.question", "May %(card)s be taken from this throw?")
WHAT_WORTH = Phrase("yaniv.worth.question", "What are these cards worth?")
MAY_CALL = Phrase("yaniv.call.question", "May this hand call Yaniv?")
CALL_NEEDS = Phrase(
    "yaniv.call.needs", "It is worth %(total)s, and a call needs %(limit)s or less.", "call"
)
MAY_SLAP = Phrase("yaniv.slap.question", "Is this slap-down allowed?")
SLAP_FITS = Phrase(
    "yaniv.slap.fits", "It came from the stock, and is of the rank just thrown.", "slapdown"
)
SLAP_OFF = Phrase("yaniv.slap.off", "This table plays without the slap-down.", "slapdown")
SLAP_WOULD = Phrase(
    "yaniv.slap.would", "At a table that plays it, this one would be allowed.", "slapdown"
)
SLAP_STOCK = Phrase(
    "yaniv.slap.stock", "Only a card just drawn from the stock may be slapped down.", "slapdown"
)
SLAP_RUN = Phrase("yaniv.slap.run", "Nothing may be slapped down on a run.", "slapdown")
SLAP_RANK = Phrase("yaniv.slap.rank", "The card must be of the rank just thrown.", "slapdown")


def rule_throw(cards: Cards, rules: YanivRules, kind: str = "") -> Ruling:
    """Rule on whether the cards may be thrown together.

    `kind` is what they are said to be, "set" or "run", where that is the question.
    """
    held = _held_throw(cards, rules)
    throw = as_kind(held, kind, rules.ace_in_runs)
    question = IS_KIND.get(kind, MAY_THROW if cards[1:] else MAY_THROW_ONE)()
    if throw.kind and not throw.if_suits:
        return Ruling(question, True, LEGAL[throw.kind](), (CardRow.of(THROWN, throw),))
    rows = (CardRow.of(THROWN, throw, with_reason=False),)
    better = None if held.kind else _instead(cards, rules)
    return Ruling(question, None if throw.kind else False, throw.reason, rows, better=better)


def rule_call(cards: Cards, rules: YanivRules) -> Ruling:
    """Rule on whether this hand may call Yaniv."""
    total, too_many = hand_value(cards, rules), why_too_many(cards, rules)
    return Ruling(
        MAY_CALL(),
        total <= rules.call_limit and not too_many,
        too_many or CALL_NEEDS(total=total, limit=rules.call_limit),
        (CardRow(HELD, cards, ADDS_UP(sum=sum_of_values(cards, rules))),),
    )


def rule_worth(cards: Cards, rules: YanivRules) -> Ruling:
    """Say what the cards count, and whether they are a set or a run."""
    counted = ADDS_UP(sum=sum_of_values(cards, rules))
    rows, more = (CardRow(Label(N_("Cards")), cards),), what_they_make(_held_throw(cards, rules))
    return Ruling(WHAT_WORTH(), hand_value(cards, rules), counted, rows, more=more)


def _held_throw(cards: Cards, rules: YanivRules) -> Meld:
    reason = why_too_many(cards, rules)
    return Meld(None, cards, reason) if reason else judge_throw(cards, rules)


def _instead(cards: Cards, rules: YanivRules) -> BetterLayout | None:
    """The set or run among these cards that gets rid of the most points."""
    if why_too_many(cards, rules) or suitless(cards):
        return None
    parts = (part for size in range(2, len(cards)) for part in combinations(cards, size))
    throws = [throw for part in parts if (throw := judge_throw(part, rules)).kind]
    if not throws:
        return None
    best = max(throws, key=lambda throw: hand_value(throw.cards, rules))
    return BetterLayout(INSTEAD(), (CardRow.of(Label(N_("Throw instead")), best),))


def _in_pack(cards: Cards, answers: AnswerReader, rules: YanivRules) -> Cards:
    reading = answers.last_read
    decks = rules.decks_for(answers.number("players"))
    answers.last_read = reading
    check_pack(cards, decks)
    return cards


def _cards(answers: AnswerReader, rules: YanivRules) -> Cards:
    return _in_pack(answers.shown("cards").cards, answers, rules)


def _take(answers: AnswerReader, rules: YanivRules) -> Ruling:
    cards = _cards(answers, rules)
    throw = _held_throw(cards, rules)
    if not throw.kind:
        return rule_throw(cards, rules)
    places, reason = takeable(throw, rules)
    free = list(dict.fromkeys(throw.cards[place] for place in sorted(places)))
    row = replace(CardRow.of(THROWN, throw, with_reason=False), chosen=places)
    if not answers.text("wanted"):
        listed = MAY_TAKE_ONE_OF(cards=free) if len(free) > 1 else MAY_TAKE(card=free[0])
        return Ruling(WHICH_TO_TAKE(), None, listed, (replace(row, reason=reason),))
    wanted = answers.card("wanted")
    return Ruling(MAY_TAKE_IT(card=wanted), any(map(wanted.could_be, free)), reason, (row,))


def _slapdown(answers: AnswerReader, rules: YanivRules) -> Ruling:
    cards = _cards(answers, rules)
    throw = _held_throw(cards, rules)
    drawn = answers.card("drawn")
    _in_pack((*cards, drawn), answers, rules)
    from_stock = answers.choice("source") == "stock"
    bar: Reason | None = None
    if not throw.kind:
        bar = ILLEGAL()
    elif throw.kind == "run":
        bar = SLAP_RUN()
    elif not from_stock:
        bar = SLAP_STOCK()
    elif drawn.rank != max(cards).rank:
        bar = SLAP_RANK()
    notes = []
    if not rules.slapdown:
        # No preset plays it, so a table with no game open still gets its answer.
        notes, bar = [bar or SLAP_WOULD()], SLAP_OFF()
    faults = frozenset([0] if bar else [])
    slapped = CardRow(Label(N_("Drawn")), (drawn,), faults=faults)
    rows = (CardRow.of(THROWN, throw, with_reason=not throw.kind), slapped)
    return Ruling(MAY_SLAP(), not bar, bar or SLAP_FITS(), rows, tuple(notes))


def _players(state: YanivState) -> Mapping[str, Mapping[str, str]]:
    """Fill in the number of players from a game, where it brings in a second deck."""
    players, rules = len(state.players_in), state.rules
    return {"": {"players": str(players)}} if rules.decks_for(players) > rules.decks else {}


PLAYERS = Field("players", N_("Players"), "hidden", low=2, high=MOST_PLAYERS, optional=True)
SOURCES = {"stock": N_("The stock"), "throw": N_("The previous throw")}

HAND = Field("cards", N_("The hand"), example="A 2 4 JK", hint=N_("Suits may be left out."))
SHOWDOWN = (
    Field("caller", N_("The caller’s hand"), "hand", example="A 4"),
    Field(
        "others",
        N_("The other hands, clockwise"),
        "hands",
        example="2 3 / K 7 / 23",
        hint=N_("Cards or a total for each, with / between the hands."),
    ),
    PLAYERS,
)

_QUESTIONS = (
    RefereeQuestion(
        "throw",
        MAY_THROW.text,
        (),
        (Field("cards", N_("The cards thrown"), example="6C 7C JK 9C"), KIND, PLAYERS),
        lambda answers, rules: rule_throw(_cards(answers, rules), rules, answers.text("kind")),
        _players,
    ),
    RefereeQuestion(
        "take",
        WHICH_TO_TAKE.text,
        (),
        (
            Field("cards", N_("The cards thrown, in the order laid"), example="5S 6S 7S"),
            Field("wanted", N_("The card wanted, if any"), "card", optional=True),
            PLAYERS,
        ),
        _take,
        _players,
    ),
    RefereeQuestion(
        "call",
        MAY_CALL.text,
        (),
        (HAND, PLAYERS),
        lambda answers, rules: rule_call(_cards(answers, rules), rules),
        _players,
    ),
    RefereeQuestion(
        "worth",
        WHAT_WORTH.text,
        (),
        (HAND, CLAIMED, PLAYERS),
        lambda answers, rules: rule_worth(_cards(answers, rules), rules).as_claimed(
            answers.figure("claimed")
        ),
        _players,
    ),
    RefereeQuestion(
        "showdown",
        WHO_WINS.text,
        ("call-holds", "assaf", "penalty", "challenger"),
        SHOWDOWN,
        rule_showdown,
        _players,
    ),
    RefereeQuestion("assaf", IS_ASSAF.text, (), SHOWDOWN, rule_assaf, _players),
    RefereeQuestion(
        "slapdown",
        MAY_SLAP.text,
        ("slapdown",),
        (
            Field("cards", N_("The cards thrown"), example="8H 8S"),
            Field("drawn", N_("The card drawn"), "card", example="8D"),
            Field("source", N_("It was drawn from"), "choice", choices=SOURCES),
            PLAYERS,
        ),
        _slapdown,
        _players,
        is_played=lambda rules: rules.slapdown,
    ),
)
QUESTIONS = {question.key: question for question in _QUESTIONS}


def assess(text: str, rules: YanivRules) -> Assessment:
    """Say all that `scorekeeper referee yaniv` prints for one line of cards."""
    cards = read_shown(text).cards
    check_pack(cards, rules.decks)
    call = rule_call(cards, rules)
    facts = {"cards": cards, "total": hand_value(cards, rules), "may_call": call.ok}
    throw = judge_throw(cards, rules)
    if throw.if_suits:
        # The total stands, though only their suits could make these cards a run.
        return Assessment((call,), facts | {"throw": None, "reason": throw.reason})
    thrown = {"throw": throw.kind, "reason": throw.reason, **throw.facts()}
    return Assessment((call, rule_throw(cards, rules)), facts | thrown)
