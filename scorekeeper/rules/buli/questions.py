"""What the referee can be asked about buli."""

from collections.abc import Mapping
from dataclasses import replace

from scorekeeper.rules.buli import finish_rulings, rulings
from scorekeeper.rules.buli.count import NOT_TEN, ordered_melds, require_ten
from scorekeeper.rules.buli.finishes import (
    DECKS,
    FLUSHES,
    HAND_SIZE,
    as_declared,
    best_finish,
    without,
)
from scorekeeper.rules.buli.grouping import as_grouped, as_meant
from scorekeeper.rules.buli.house import FINISHES, MOST_PLAYERS, BuliRules
from scorekeeper.rules.buli.melds import judge_meld
from scorekeeper.rules.buli.solver import best_layout
from scorekeeper.rules.buli.state import BuliState, why_no_buy_back
from scorekeeper.rules.cards.card import Cards, check_pack
from scorekeeper.rules.cards.notation import ShownCards, declares_melds, read_shown
from scorekeeper.rules.reasons import N_, Illegal, Phrase
from scorekeeper.rules.referee import (
    CLAIMED,
    KIND,
    YES_NO,
    AnswerReader,
    Assessment,
    Field,
    RefereeQuestion,
    Ruling,
)
from scorekeeper.rules.scoring.moves import MOST_POINTS
from scorekeeper.rules.text import printable

MOST_KEPT = 3
LONGEST_NAME = 80

NOT_ELEVEN = Phrase(
    "buli.not_eleven", "Give the eleven cards held after drawing. This is %(given)s.", "turn"
)
MAY_REDEAL = Phrase("buli.new_deal.question", "Is this new deal allowed?")
TOO_LATE = Phrase(
    "buli.new_deal.late",
    "New cards may be asked for only straight after the hand’s first deal.",
    "new-deal",
)
KEEPS_TOO_MANY = Phrase(
    "buli.new_deal.kept", "A player may keep three cards at most, not %(kept)s.", "new-deal"
)
VETOED = Phrase("buli.new_deal.veto", "After a veto, nobody may ask for new cards.", "new-deal")
MAY_VETO = Phrase("buli.new_deal.may_veto", "Anyone may still veto it.", "new-deal")
MAY_BUY = Phrase("buli.buy.question", "May this player buy back?")
NAMED_MAY_BUY = Phrase("buli.buy.named_question", "May %(name)s buy back?")
COMES_BACK = Phrase("buli.buy.comes_back", "They come back on %(total)s.", "buy-back")
PRICE = Phrase("buli.buy.price", "It costs %(money)s, paid into the kitty.", "kitty")
REOPENS = Phrase(
    "buli.buy.reopens", "This reopens the buli: the prize and the kitty wait.", "reopening"
)


NO_HAND = Phrase(
    "buli.no_hand",
    "That is %(given)s cards, and a hand holds eleven at most. Put / between declared melds.",
    "deal",
)


def _melds(answers: AnswerReader, rules: BuliRules) -> Ruling:
    shown = as_grouped(answers.text("cards"), rules)
    check_pack(shown.cards, DECKS)
    return rulings.rule_melds(shown, rules, answers.text("kind"))


def _finish(answers: AnswerReader, rules: BuliRules) -> Ruling:
    claim = answers.choice("claim")
    shown = as_grouped(answers.text("cards"), rules)
    if len(shown.cards) != HAND_SIZE:
        raise Illegal(NOT_TEN(given=len(shown.cards)))
    check_pack(shown.cards, DECKS)
    declared = declares_melds(answers.text("cards"))
    named = claim if claim in finish_rulings.IS_CLAIM else None
    ruling = finish_rulings.rule_finish(shown, named, rules, declared=declared)
    return (
        replace(ruling, question=finish_rulings.WHICH_FINISH(), lead=None)
        if claim == "which"
        else ruling
    )


def _deadwood(answers: AnswerReader, rules: BuliRules) -> Ruling:
    claimed = answers.figure("claimed")
    shown = as_meant(answers.shown("cards"), declares_melds(answers.text("cards")), rules)
    return rulings.rule_deadwood(shown, rules).as_claimed(claimed)


def _discard(answers: AnswerReader, rules: BuliRules) -> Ruling:
    cards = answers.shown("cards", suits=True).cards
    if len(cards) != HAND_SIZE + 1:
        raise Illegal(NOT_ELEVEN(given=len(cards)))
    check_pack(cards, DECKS)
    return rulings.rule_discard(cards, rules)


def _turned_up(answers: AnswerReader, rules: BuliRules) -> Ruling:
    held = answers.shown("cards", suits=True).cards
    require_ten(held)
    card = answers.card("turned_up", suits=True)
    check_pack((*held, card), DECKS)
    return finish_rulings.rule_turned_up(held, card, answers.yes("first_round"), rules)


def _new_deal(answers: AnswerReader, rules: BuliRules) -> Ruling:
    bars = []
    if answers.choice("when") != "first_deal":
        bars.append(TOO_LATE())
    if (kept := answers.number("kept")) > MOST_KEPT:
        bars.append(KEEPS_TOO_MANY(kept=kept))
    if answers.yes("veto"):
        bars.append(VETOED())
    if bars:
        return Ruling(MAY_REDEAL(), False, bars[0], more=tuple(bars[1:]))
    return Ruling(MAY_REDEAL(), True, MAY_VETO())


def _buy_back(answers: AnswerReader, rules: BuliRules) -> Ruling:
    name = printable(answers.text("player"), LONGEST_NAME)
    players_in, total = answers.number("players_in"), answers.number("highest")
    bar = why_no_buy_back(
        rules,
        players_in=players_in,
        bought=answers.number("bought"),
        threw_in=answers.yes("threw_in"),
        stopped=answers.yes("stopped"),
    )
    question = NAMED_MAY_BUY(name=name) if name else MAY_BUY()
    if bar:
        return Ruling(question, False, bar)
    price = rules.money(rules.buy_back_units)
    notes = [PRICE(money=price)] if price.coins else []
    if players_in == 1:
        notes.append(REOPENS())
    return Ruling(question, True, COMES_BACK(total=total), notes=tuple(notes))


def _out_players(state: BuliState) -> Mapping[str, Mapping[str, str]]:
    """Fill in the buy-back question from a game, for each player who is out."""
    table = {
        "players_in": str(len(state.players_in)),
        "highest": str(state.worst_total),
        "stopped": "yes" if state.stopped else "no",
    }
    own = {
        name: {
            "player": name,
            "bought": str(state.bought.get(name, 0)),
            "threw_in": "yes" if name in state.threw_in else "no",
        }
        for name in state.seats
        if name in state.out
    }
    return {"": table} | {name: table | known for name, known in own.items()}


CLAIMS = {
    "any": N_("Whatever they allow"),
    **FINISHES,
    "flush": N_("Any flush"),
    "special": N_("Any special hand"),
    "which": N_("None: name the finish"),
}
TIMES = {
    "first_deal": N_("Straight after the first deal"),
    "new_deal": N_("After a new deal"),
    "in_play": N_("Once play has begun"),
}
AS_LAID = N_("To declare melds, put / between them.")

_QUESTIONS = (
    RefereeQuestion(
        "melds",
        rulings.ARE_MELDS.text,
        (),
        (
            Field(
                "cards",
                N_("The melds"),
                "groups",
                example="7H 8H JK / 5S 5D 5C",
            ),
            KIND,
        ),
        _melds,
    ),
    RefereeQuestion(
        "finish",
        finish_rulings.FINISHES_HAND.text,
        (),
        (
            Field(
                "cards",
                N_("The ten cards"),
                "groups",
                example="4H 5H 6H 9S 9D 9C JC QC JK 2D",
                hint=AS_LAID,
            ),
            Field("claim", N_("The finish claimed"), "choice", choices=CLAIMS),
        ),
        _finish,
    ),
    RefereeQuestion(
        "deadwood",
        rulings.WHAT_DEADWOOD.text,
        (),
        (
            Field(
                "cards",
                N_("The ten cards, or only the loose ones"),
                "groups",
                example="3H 4H 5H 6H 7H 6S 6C KD QS 9C",
                hint=AS_LAID,
            ),
            CLAIMED,
        ),
        _deadwood,
    ),
    RefereeQuestion(
        "discard",
        rulings.WHICH_TO_THROW.text,
        (),
        (Field("cards", N_("The eleven cards"), example="4H 5H 6H 9S 9D 9C JC QC JK 2D KS"),),
        _discard,
    ),
    RefereeQuestion(
        "turned_up",
        finish_rulings.MAY_COMPLETE.text,
        ("turned-up",),
        (
            Field("cards", N_("The ten cards held"), example="2H 3H 5H 5H 7H 9H JH QH KH 8C"),
            Field("turned_up", N_("The turned-up card"), "card", example="10H"),
            Field("first_round", N_("Is this the first round?"), "choice", choices=YES_NO),
        ),
        _turned_up,
        is_played=lambda rules: any(map(rules.plays, FLUSHES)),
    ),
    RefereeQuestion(
        "new_deal",
        MAY_REDEAL.text,
        ("new-deal",),
        (
            Field("when", N_("When is it asked for?"), "choice", choices=TIMES),
            Field("kept", N_("Cards kept"), "number", example="3", high=HAND_SIZE + 1),
            Field("veto", N_("Has anyone vetoed it?"), "choice", choices=YES_NO),
        ),
        _new_deal,
    ),
    RefereeQuestion(
        "buy_back",
        MAY_BUY.text,
        ("buy-back", "reopening"),
        (
            Field("players_in", N_("Players still in"), "number", "2", low=1, high=MOST_PLAYERS),
            Field(
                "highest",
                N_("The highest total among them"),
                "number",
                example="64",
                low=-MOST_POINTS,
                high=MOST_POINTS,
            ),
            Field(
                "bought", N_("Earlier buy-backs by this player"), "number", high=9999, optional=True
            ),
            Field("threw_in", N_("Did they throw in the latest hand?"), "choice", choices=YES_NO),
            Field("stopped", N_("Has the table stopped early?"), "choice", choices=YES_NO),
            Field("player", N_("Player"), "hidden", optional=True),
        ),
        _buy_back,
        _out_players,
        is_played=lambda rules: rules.max_buy_backs != 0,
    ),
)
QUESTIONS = {question.key: question for question in _QUESTIONS}


def assess(text: str, rules: BuliRules) -> Assessment:
    """Say all that `scorekeeper referee buli` prints for one line of cards."""
    shown = read_shown(text, suits=True)
    cards = shown.cards
    check_pack(cards, DECKS)
    facts: dict[str, object] = {"cards": cards}
    if shown.groups or len(cards) < HAND_SIZE:
        groups = shown.groups or (cards,)
        facts["declared"] = [_meld_facts(group, rules) for group in groups]
        if len(cards) == HAND_SIZE:
            facts |= _hand_facts(cards, rules)
            facts["declared_deadwood"] = as_declared(groups, rules).deadwood
        return Assessment((rulings.rule_melds(ShownCards(cards, groups), rules),), facts)
    if len(cards) == HAND_SIZE:
        return Assessment((rulings.rule_deadwood(shown, rules),), facts | _hand_facts(cards, rules))
    if len(cards) == HAND_SIZE + 1:
        card = rulings.best_discards(cards, rules)[0]
        facts |= {"discard": card, **_hand_facts(without(cards, card), rules)}
        return Assessment((rulings.rule_discard(cards, rules),), facts)
    raise Illegal(NO_HAND(given=len(cards)))


def _meld_facts(group: Cards, rules: BuliRules) -> dict[str, object]:
    meld = judge_meld(group, rules)
    legal = meld.kind is not None
    return {"cards": group, "legal": legal, "kind": meld.kind, "reason": meld.reason} | meld.facts()


def _hand_facts(cards: Cards, rules: BuliRules) -> dict[str, object]:
    layout, finish = best_layout(cards, rules), best_finish(ShownCards(cards), rules)
    return {
        "deadwood": layout.deadwood,
        "melds": ordered_melds(layout, rules),
        "loose": layout.loose,
        "finish": finish.key if finish else None,
    }
