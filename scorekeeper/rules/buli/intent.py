"""Works out which of buli's questions a text is asking."""

from collections import Counter
from collections.abc import Iterator

from scorekeeper.rules.buli.finishes import HAND_SIZE
from scorekeeper.rules.buli.grouping import as_grouped, in_melds
from scorekeeper.rules.buli.house import BuliRules
from scorekeeper.rules.buli.melds import judge_meld
from scorekeeper.rules.cards.card import ACE, JACK, Cards
from scorekeeper.rules.cards.melds import is_nearly_a_meld, real_cards
from scorekeeper.rules.cards.notation import codes, declares_melds, suitless
from scorekeeper.rules.sentences.meanings import Meaning, meanings
from scorekeeper.rules.sentences.sentence import AskedQuestion, Sentence, count_asked, kind_asked

# From the narrowest claim to the widest: "royal flush" says "flush" too.
_FLUSHES = ("royal_flush", "figure_flush", "suit_flush", "flush")
_FINISHING = meanings("hold lay laid claim call called finish finished win legal enough together")


def asked_by_cards(text: str, rules: BuliRules) -> list[AskedQuestion]:
    """What cards ask with no words round them, the likeliest first."""
    shown = as_grouped(text, rules)
    cards, laid = shown.cards, in_melds(shown, rules)
    if len(cards) == HAND_SIZE:
        keys = ["finish", "deadwood", "melds"] if shown.groups else ["finish", "deadwood"]
        if not suitless(cards) and _one_short_of_a_flush(cards):
            keys.append("turned_up")
    elif shown.groups:
        keys = ["melds", "deadwood"]
    elif len(cards) == HAND_SIZE + 1:
        keys = ["discard"]
    elif all(map(is_nearly_a_meld, laid)):
        keys = ["melds", "deadwood"]
    else:
        keys = ["deadwood", "melds"]
    given = {"cards": _written_out(text, rules)}
    return [AskedQuestion(key, given) for key in keys]


def asked_by_sentence(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    """Each question whose cards the sentence gives, with the meanings that it accounts for."""
    for read in (_turned_up, _finish, _melds, _discard, _deadwood):
        yield from read(sentence, rules)


def _claims(sentence: Sentence) -> list[str]:
    """The finishes that the words name."""
    flushes = [flush for flush in _FLUSHES if sentence.says(flush)]
    others = [finish for finish in ("knock", "rummy", "piccolo") if sentence.says(finish)]
    named = (flushes[:-1] if flushes[1:] and flushes[-1] == "flush" else flushes) + others
    return named or ["special"] * sentence.says("special")


def _finish(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    only, claims = sentence.one_mention, _claims(sentence)
    if not only or len(claims) > 1 or len(only.cards) != HAND_SIZE:
        return
    if not claims and not sentence.says("finish finished win lay laid legal which"):
        return
    accounted = _FINISHING | meanings(" ".join(["which special", *claims]))
    accounted |= meanings("flush") if set(claims) & set(_FLUSHES) else frozenset()
    given = {
        "cards": _written_out(only.text, rules),
        "claim": "which" if sentence.says("which") else "".join(claims) or "any",
    }
    yield AskedQuestion("finish", given, accounted)


def _melds(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    only, kind = sentence.one_mention, kind_asked(sentence)
    if not only or len(only.cards) == 1:
        return
    if not sentence.says("set run meld melds legal lay laid together"):
        return
    accounted = meanings("set run meld melds legal lay laid together enough claim")
    if not only.cards:
        yield AskedQuestion("melds", {"cards": only.text}, accounted | meanings("hold"))
        return
    shown = as_grouped(only.text, rules)
    laid = in_melds(shown, rules)
    if kind is None and len(laid) == 1:
        return  # "a set and a run" of what can be only one meld
    if kind and shown.groups[1:] and not sentence.says("melds"):
        return  # "one run" of what is typed as two
    several = bool(shown.groups) or kind is None or sentence.says("melds")
    kinds = {judge_meld(group, rules).kind for group in laid}
    if several and kind and None not in kinds and kinds != {kind}:
        return  # that they are legal melds would not say that they are "sets"
    kind = "" if several else kind or ("meld" if sentence.says("meld") else "")
    # Of a hand that is held, a part may be meant: "I have 5h 6h 7h 9s, is there a run?"
    if None not in kinds or shown.groups or sentence.says("together"):
        accounted |= meanings("hold")
    yield AskedQuestion("melds", {"cards": str(shown), "kind": kind}, accounted)


def _discard(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    only = sentence.one_mention
    if only and len(only.cards) == HAND_SIZE + 1:
        accounted = _FINISHING | meanings("which throw knock rummy drew")
        yield AskedQuestion("discard", {"cards": codes(only.cards)}, accounted)


def _deadwood(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    yield from count_asked(sentence, "deadwood")
    if len(sentence.mentions) != 1:
        return
    (held,) = sentence.mentions
    if sentence.says("which") and sentence.says("melds loose"):
        accounted = meanings("which hold lay melds loose")
        yield AskedQuestion("deadwood", {"cards": codes(held.cards) or held.text}, accounted)
    # "He went rummy and I hold…": another's finish changes nothing in the count.
    finishers = {clause.who for clause in sentence.doing("finished")}
    others_finished = finishers and "" not in finishers and held.whose not in finishers
    if others_finished and sentence.says("how_much") and Meaning.FINISHED not in held.verbs:
        accounted = meanings("finished knock rummy hold how_much worth loose")
        yield AskedQuestion("deadwood", {"cards": held.written}, accounted)


def _turned_up(sentence: Sentence, rules: BuliRules) -> Iterator[AskedQuestion]:
    if not sentence.says("turned_up") or len(sentence.mentions) != 2:
        return
    card, held = sorted((mention.cards for mention in sentence.mentions), key=len)
    if (len(card), len(held)) == (1, HAND_SIZE):
        early = "yes" if sentence.says("first_round") else "no"
        given = {"cards": codes(held), "turned_up": codes(card), "first_round": early}
        # The ruling is on flushes alone, and on whichever is best.
        accounted = meanings("turned_up first_round hold legal flush suit_flush figure_flush")
        accounted |= _FINISHING if sentence.says("flush suit_flush figure_flush") else frozenset()
        yield AskedQuestion("turned_up", given, accounted)


def _written_out(text: str, rules: BuliRules) -> str:
    """The cards' codes, with commas where the groups were not declared."""
    shown = as_grouped(text, rules)
    written = str(shown)
    # In "… / jc qc kc and the 2s" the words have a say in the groups too.
    is_declared = len(shown.groups) == 1 or (declares_melds(text) and "+" not in text)
    return written if is_declared else written.replace(" /", ",")


def _one_short_of_a_flush(cards: Cards) -> bool:
    real = real_cards(cards)
    of_a_suit = max(Counter(card.suit for card in real).values(), default=0)
    figures = sum(card.rank == ACE or card.rank >= JACK for card in real)
    return max(of_a_suit, figures) == len(real) - 1
