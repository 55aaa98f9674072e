"""Works out which of Yaniv's questions a text is asking."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.rules.cards.card import Card, Cards
from scorekeeper.rules.cards.melds import Meld, is_nearly_a_meld
from scorekeeper.rules.cards.notation import codes, read_hands, read_shown, suitless
from scorekeeper.rules.reasons import Refusal
from scorekeeper.rules.sentences.meanings import Meaning, meanings
from scorekeeper.rules.sentences.mentions import Mention
from scorekeeper.rules.sentences.sentence import (
    ME,
    AskedQuestion,
    Sentence,
    count_asked,
    kind_asked,
    may_be_one,
)
from scorekeeper.rules.yaniv.count import hand_value
from scorekeeper.rules.yaniv.house import YanivRules
from scorekeeper.rules.yaniv.rulebook.mishaps import FALSE_CALL
from scorekeeper.rules.yaniv.throws import judge_throw

_PLACES = meanings("top middle bottom")


def asked_by_cards(text: str, rules: YanivRules) -> list[AskedQuestion]:
    """What cards ask with no words round them, the likeliest first."""
    first, _, rest = text.replace(";", "/").replace("\n", "/").strip("/ ").partition("/")
    if rest and not _is_one_throw(text, rules):
        return [AskedQuestion("showdown", {"caller": first.strip(), "others": rest.strip()})]
    cards = read_shown(text).cards
    throw, may_call = judge_throw(cards, rules), _may_call(cards, rules)
    if len(cards) > rules.hand_size:
        keys = ["worth"]
    elif throw.if_suits:
        keys = ["worth", "throw", "call"]
    elif throw.kind in ("set", "run"):
        keys = ["throw", "take", "call"]
    elif is_nearly_a_meld(cards) and not (may_call and len(cards) > 2):
        keys = ["throw", "call"]
    else:
        keys = ["call", "throw"]
    if throw.kind in ("single", "set"):
        keys.append("slapdown")
    found = [AskedQuestion(key, {"cards": codes(cards)}) for key in keys]
    if may_call:
        found.append(AskedQuestion("showdown", {"caller": "+".join(map(str, cards))}))
    return found


def asked_by_sentence(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Each question whose cards the sentence gives, with the meanings that it accounts for."""
    for read in (_slapdown, _take, _showdown, _call, _throw):
        yield from read(sentence, rules)
    yield from count_asked(sentence, "worth")


def _throw(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Yield the question whether cards may be thrown: "is 5h 6h joker ok"."""
    only, kind = sentence.one_mention, kind_asked(sentence)
    if not only or kind is None or (sentence.says("throw lay") and sentence.says("threw laid")):
        return
    if not sentence.says("throw threw lay laid set run meld legal together"):
        return
    cards = only.cards
    says_only_ok = not sentence.says("throw threw lay laid set run meld together")
    if (
        says_only_ok
        and cards
        and (_may_call(cards, rules) or not cards[1:])
        and not is_nearly_a_meld(cards)
    ):
        return  # "is A 4 ok" may be about a call
    if len(cards) == 1 and sentence.says("set run meld together"):
        return
    accounted = meanings("throw threw lay laid set run meld legal enough together")
    if sentence.has_in_a_row("throw", "from"):
        accounted |= meanings("from")  # Hebrew gets rid "from" cards
    # Of a hand that is held, a part may be meant: "I have 7h 7s 2d, can I throw a pair?"
    if sentence.says("together") or not cards or judge_throw(cards, rules).kind:
        accounted |= meanings("hold")
    yield AskedQuestion("throw", {"cards": codes(cards) or only.text, "kind": kind}, accounted)


def _call(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Yield the question whether a hand may call: "can I call with ah 2s 3d"."""
    only = sentence.one_mention
    if not only or not sentence.says("call called claim finish finished"):
        return
    if "/" in only.text and len(only.parts) < len(only.cards):
        return  # the hands of a showdown
    accounted = meanings("hold call called claim finish finished legal enough together")
    is_false = sentence.says("called") and only.cards and not _may_call(only.cards, rules)
    given = {"cards": codes(only.cards) or only.text}
    names_a_card = len(only.cards) == 1 and only.figure is None
    yield AskedQuestion("call", given, accounted, FALSE_CALL if is_false else "", names_a_card)


def _take(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Yield the question what may be taken from a throw: "he threw 5h 6h 7h, can I take the 6h"."""
    takes, throws = sentence.doing("take"), sentence.doing("throw threw lay laid")
    found = _throw_and_wanted(sentence)
    # With a card named again, the verb may be left out: "from 5h 6h 7h, is the 6h allowed?"
    if not found or not (takes or (found[1] and (throws or sentence.says("from pile")))):
        return
    taker = (takes or sentence.clauses[-1:])[0].subject or ME
    thrown, wanted = found
    # On offer is one throw, and that another's.
    if (
        takes[1:]
        or throws[1:]
        or any(not each.who or may_be_one(each.who, taker) for each in throws)
    ):
        return
    throw = judge_throw(thrown.cards, rules)
    if not throw.kind:
        return
    accounted = meanings("take throw threw lay laid from pile legal")
    accounted |= meanings("set run meld") if throw.kind != "single" else frozenset()
    # "From his 5h 6h 7h" and "his throw" name the thrower, where "he has" would not.
    is_possessive = sentence.has_in_a_row("from", "hold") or sentence.doing("hold") == throws
    if is_possessive and not any(
        may_be_one(each.who or ME, taker) for each in sentence.doing("hold")
    ):
        accounted |= meanings("hold")
    place = _place(sentence, throw)
    # "The 7h on top" must say what the order says too.
    if place and (not wanted or place.could_be(wanted)):
        wanted, accounted = place, accounted | _PLACES
    if not wanted and len(throw.cards) == 1:
        wanted = throw.cards[0]
    if sentence.says("which") and not found[1]:
        wanted, accounted = None, accounted | meanings("which")
    elif len(throw.cards) == 1 and not (
        sentence.says("top") or any(each.mentions for each in throws)
    ):
        return  # nothing says that this card is the whole throw
    given = {"cards": codes(thrown.cards)} | ({"wanted": str(wanted)} if wanted else {})
    yield AskedQuestion("take", given, accounted)


def _throw_and_wanted(sentence: Sentence) -> tuple[Mention, Card | None] | None:
    """The throw, and the one of its cards that is named again, if any is."""
    if not sentence.mentions:
        return None
    mentions = [part for mention in sentence.mentions for part in _named_again(mention)]
    thrown, *others = sorted(mentions, key=lambda mention: -len(mention.cards))
    if not thrown.cards or any(len(other.cards) != 1 for other in others):
        return None
    if not all(any(map(other.cards[0].could_be, thrown.cards)) for other in others):
        return None
    if len(others) > 1:
        # "…with the 7h on top, may I take the 7s?"
        on_top = [other for other in others if Meaning.TAKE not in other.verbs]
        if [other.cards[0] for other in on_top] != [thrown.cards[-1]] or len(others) > 2:
            return None
        others.remove(on_top[0])
    return thrown, others[0].cards[0] if others else None


def _named_again(mention: Mention) -> list[Mention]:
    """Part "9c 10c jc, the 9c" into the throw and its card, since one deck has no second."""
    *earlier, last = mention.cards or (None,)
    if len(mention.parts) == 2 and last in earlier and last and last.suit:
        again = replace(mention, text=mention.parts[1])
        if len(again.cards) == 1:
            return [replace(mention, text=mention.parts[0]), again]
    return [mention]


def _place(sentence: Sentence, throw: Meld) -> Card | None:
    """The card that is meant by "the top one" or "the middle card"."""
    named, cards = sentence.meanings & _PLACES, throw.cards
    if len(named) != 1 or (Meaning.MIDDLE in named and len(cards) < 3):
        return None
    if throw.kind == "set" and (suitless(cards) or len(set(cards)) < len(cards)):
        return None  # one card would stand for every place
    return cards[-1] if Meaning.TOP in named else cards[1 if Meaning.MIDDLE in named else 0]


def _showdown(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Yield the question who wins a call, or if it is an Assaf: "I called with 5, he has 4"."""
    only_tells = sentence.says("called") and not sentence.says("call")
    if not (only_tells or sentence.says("assaf who win how_much")):
        return
    if (only := sentence.one_mention) and "/" in only.text:
        caller, _, others = only.text.partition("/")
    else:
        callers = {clause.who for clause in sentence.doing("call called")}
        hands = {mention.whose: mention for mention in sentence.mentions}
        # One hand each, and one of them the caller's.
        if len(hands) != len(sentence.mentions) or len(hands) < 2 or len(callers) != 1:
            return
        if not callers <= set(hands):
            return
        if any(hand.parts[1:] and all(map(str.isdigit, hand.parts)) for hand in hands.values()):
            return  # "4 and 9" may be one hand, or two players' totals
        caller = _as_hand(hands.pop(callers.pop()))
        others = " / ".join(map(_as_hand, hands.values()))
    # With a third hand, "did I assaf him" is not whether anyone did.
    is_yes_or_no = sentence.says("assaf") and not sentence.says("who how_much worth")
    has_cards = any(mention.figure is None for mention in sentence.mentions)
    is_yes_or_no &= has_cards and "/" not in others
    accounted = meanings("hold call called assaf who win how_much worth")
    given = {"caller": caller.strip(), "others": others.strip()}
    faq = FALSE_CALL if _is_false_call(caller, rules) else ""
    yield AskedQuestion(
        "assaf" if is_yes_or_no else "showdown", given, accounted, faq, needs_no_cards=True
    )


def _as_hand(mention: Mention) -> str:
    """Write a hand with + between its cards, since "2 3" could be two totals."""
    if mention.figure is not None or not mention.cards:
        return mention.text
    return "+".join(map(str, mention.cards))


def _slapdown(sentence: Sentence, rules: YanivRules) -> Iterator[AskedQuestion]:
    """Yield the question about a slap-down: "I threw 7h and drew 7s from the stock, can I slap"."""
    if not sentence.says("slap"):
        return
    thrown = [m for m in sentence.mentions if m.verbs & meanings("threw laid")]
    drawn = [m for m in sentence.mentions if Meaning.DREW in m.verbs and len(m.cards) == 1]
    people = {clause.who for clause in sentence.doing("threw laid drew slap")}
    if len(thrown) != 1 or len(drawn) != 1 or len(sentence.mentions) != 2 or len(people) > 1:
        return
    given = {"cards": codes(thrown[0].cards)}
    # Without its source the question is left open, for the form to ask.
    if sentence.says("stock") != sentence.says("pile"):
        source = "stock" if sentence.says("stock") else "throw"
        given |= {"drawn": codes(drawn[0].cards), "source": source}
    yield AskedQuestion("slapdown", given, meanings("slap threw laid drew from stock pile legal"))


def _is_one_throw(text: str, rules: YanivRules) -> bool:
    """Is it a run typed with slashes, such as `5h/6h/7h`, and so no showdown?"""
    try:
        shown = read_shown(text)
    except Refusal:
        return False
    throw = judge_throw(shown.cards, rules)
    return len(shown.groups) == len(shown.cards) and throw.kind == "run" and not throw.if_suits


def _may_call(cards: Cards, rules: YanivRules) -> bool:
    try:
        return len(cards) <= rules.hand_size and hand_value(cards, rules) <= rules.call_limit
    except Refusal:
        return False


def _is_false_call(hand: str, rules: YanivRules) -> bool:
    try:
        held = read_hands(hand)[0]
    except Refusal:
        return False
    return held > rules.call_limit if isinstance(held, int) else not _may_call(held, rules)
