"""The paragraphs, and parts of paragraphs, that are the same in every game's rulebook."""

from collections.abc import Callable

from scorekeeper.rules.cards.card import ACE, JACK, KING, QUEEN, Card
from scorekeeper.rules.cards.melds import SHORTEST_RUN
from scorekeeper.rules.house import HouseRules
from scorekeeper.rules.reasons import N_, Label, Phrase, Reason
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

SILENT = OurReading(N_("The original does not cover this."))
LAST_ONE_WINS = N_("When a player goes out the others play on, and the last one in wins.")
JOINS = N_("A newcomer joins between hands, on the highest total among those in.")
AS_WRITTEN = Phrase("rulebook.as_written", "%(text)s")
OWN_RULES = "own-rules"


def players_and_decks(sentence: Reason) -> Passages:
    """Yield the questions on players and decks, which one sentence answers."""
    yield faq("players", N_("How many can play?"), None, sentence)
    yield faq("decks", N_("Which cards do we play with?"), None, sentence)


def values(sentence: Reason, value_of: Callable[[Card], int | None]) -> Passages:
    """Yield the questions on what cards count.

    `value_of` gives None for a rank whose cards differ.
    """
    court, *others = {value_of(Card(rank)) for rank in (JACK, QUEEN, KING)}
    yield faq("values", N_("What is each card worth?"), None, sentence)
    yield faq("ace-value", N_("What is an ace worth?"), value_of(Card(ACE)), sentence)
    yield faq(
        "court-value",
        N_("What is a jack, queen or king worth?"),
        None if others else court,
        sentence,
    )


def turn(sentence: str) -> Passages:
    """Yield the questions on drawing and throwing, for a game's sentence about a turn."""
    yield faq("turn-order", N_("Do I draw first, or throw first?"), None, sentence)
    yield faq("draw-source", N_("Where may I draw from?"), None, sentence)
    yield faq("draw-count", N_("How many cards do I take in a turn?"), 1, sentence)
    yield faq(
        "pass",
        N_("May I pass, or not draw?"),
        NO,
        N_("You cannot pass, and cannot leave out the throw or the draw."),
    )
    yield faq("direction", N_("Which way does play go?"), None, N_("Play goes clockwise."))


def runs() -> Passages:
    run = N_("A run is three or more cards in sequence, all in one suit.")
    yield faq("runs", N_("What is a run?"), None, run)
    yield faq("run-length", N_("How many cards does a run need?"), SHORTEST_RUN, run)
    yield faq("run-suits", N_("May a run mix suits?"), NO, run)


def ace_in_runs(rules: HouseRules) -> Passages:
    high = rules.get("ace_in_runs") != "low"
    if high:
        where = N_(
            "The ace may be low or high: ace, two, three is a run, and so is queen, king, ace."
        )
    else:
        where = N_("The ace is low only: ace, two, three is a run, but queen, king, ace is not.")
        yield OurReading(N_("The original does not say where the ace stands."))
    yield faq("ace-high", N_("Can the ace be high?"), high, where)
    yield faq("ace-low", N_("Can the ace be low?"), YES, where)
    yield faq(
        "round-the-corner",
        N_("Is king, ace, two a run?"),
        NO,
        N_("A run never turns the corner: king, ace, two is not a run."),
    )


def going_out(sentence: str | Reason) -> Faq:
    return faq("going-out", N_("When am I out of the game?"), None, sentence)


def winning(sentence: str | Reason, play_on: bool | None) -> Passages:
    """Yield the questions on how the game ends, for a game's sentence about it."""
    yield faq("winning", N_("When is the game over, and who wins?"), None, sentence)
    yield faq("play-on", N_("Do we play on when someone is out?"), play_on, sentence)


def joining(sentence: str | Reason) -> Passages:
    """Yield the questions on joining late, for a game's sentence about it."""
    yield faq("joining", N_("May someone join late?"), YES, sentence)
    yield faq("joining-total", N_("What does a newcomer start with?"), None, sentence)
    yield faq(
        "joining-seat",
        N_("Where does a newcomer sit?"),
        None,
        N_("A newcomer takes the last seat unless they name another."),
    )


def ending_early() -> Faq:
    return faq(
        "ending-early",
        N_("Who wins if we stop early?"),
        None,
        N_(
            "The table may stop after any hand: the lowest total among those in wins, and a tie "
            "is shared."
        ),
    )


@paragraph("in-out", N_("In and out"))
def in_out(rules: HouseRules) -> Passages:
    yield faq(
        "in-out",
        N_("What happens to my total once I am out?"),
        None,
        N_("Once you are out, you play no more hands and your total stays as it was."),
    )
    yield SILENT


@paragraph("sitting-out", N_("Sitting out a hand"))
def sitting_out(rules: HouseRules) -> Passages:
    yield faq(
        "sitting-out",
        N_("May I sit out a hand?"),
        YES,
        N_(
            "You may sit a hand out as long as two others play it, and then you score nothing "
            "and pay nothing."
        ),
    )
    yield faq(
        "blank",
        N_("Does a missing score count as 0?"),
        NO,
        N_("A blank is never a zero: everyone who is in reports, or is marked as sitting out."),
    )
    yield SILENT


@paragraph("never-all-out", N_("A hand never puts everyone out"))
def never_all_out(rules: HouseRules) -> Passages:
    yield faq(
        "never-all-out",
        N_("What if everyone left goes out at once?"),
        None,
        N_(
            "If a hand would leave nobody in, the lowest total among those it put past the limit "
            "stays in and wins, and several who tie play on."
        ),
    )
    yield N_("Those who play on face the limit again after each hand.")
    yield OurReading(N_("The original does not cover this, and a game needs a winner."))


@paragraph("places", N_("Places"))
def places(rules: HouseRules) -> Passages:
    yield faq(
        "places",
        N_("Who comes second, and who last?"),
        None,
        N_(
            "Those still in rank first, by lowest total, and then those who are out: the later "
            "the better, and by total if they went out together."
        ),
    )
    yield faq(
        "shared-place",
        N_("Do equals share a place?"),
        YES,
        N_("Equals share a place, as in first, first, third, and seats never decide it."),
    )
    yield SILENT


@paragraph("standings", N_("Standings"))
def standings(rules: HouseRules) -> Passages:
    yield faq(
        "standings",
        N_("How are the standings worked out?"),
        None,
        N_(
            "Each kind of game has its own standings, in which a finished game earns you one "
            "point for every player placed behind you, and a half for every one placed level."
        ),
    )
    yield faq(
        "standings-win",
        N_("Does a shared first place count as a win?"),
        YES,
        N_("A win is a first place, shared or not."),
    )
    yield N_("Rank goes by points, or if you choose by points a game, and equals share a rank.")
    yield faq(
        "past-result",
        N_("Do games from before the app count?"),
        YES,
        N_(
            "A past result counts in the standings: it is each player’s final total, and the "
            "lowest comes first."
        ),
    )
    yield faq(
        "nothing-played",
        N_("Does a game with no hands count?"),
        NO,
        N_("A game that ended with nothing played counts for nobody."),
    )
    yield SILENT


@paragraph("seats", N_("Changing seats"))
def seats(rules: HouseRules) -> Passages:
    yield faq(
        "seats",
        N_("May we change seats?"),
        YES,
        N_("Between hands the table may change the seating, and who deals or starts next."),
    )
    yield SILENT


@paragraph("adjusting", N_("Penalties and adjustments"))
def adjusting(rules: HouseRules) -> Passages:
    yield faq(
        "adjusting",
        N_("May we add or take off points?"),
        YES,
        N_(
            "The table may adjust the total of a player who is in, up or down and with a "
            "reason, and that can put them out."
        ),
    )
    yield SILENT


@paragraph("paper", N_("A game begun on paper"))
def paper(rules: HouseRules) -> Passages:
    yield faq(
        "paper",
        N_("May we go on with a game begun on paper?"),
        YES,
        N_("A game begun on paper may open with each player’s standing so far."),
    )
    yield SILENT


@paragraph("rule-changes", N_("Changing the house rules"))
def rule_changes(rules: HouseRules) -> Passages:
    yield faq(
        "house-rules",
        N_("May we play it differently?"),
        YES,
        N_(
            "The limits, penalties and bonuses, the cards’ values, the jokers, the ace and the "
            "way the game ends are all house rules, which the table sets for each game."
        ),
    )
    yield faq(
        "rule-changes",
        N_("May we change the rules during a game?"),
        YES,
        N_(
            "The table may change its rules from the next hand, or from the start if that makes "
            "no earlier hand illegal."
        ),
    )
    if fixed := [Label(rule.label) for rule in rules.declared().values() if rule.start_only]:
        yield faq(
            "start-only",
            N_("Which rules change only from the start?"),
            None,
            filled(N_("These change only from the start: %(rules)s."), rules=fixed),
        )
    yield SILENT


@paragraph(OWN_RULES, N_("Our own rules"))
def own_rules(rules: HouseRules) -> Passages:
    if notes := rules.get("notes"):
        sentence = N_("This table also plays by rules of its own, which the app does not score.")
    else:
        sentence = N_(
            "This table has written no rules of its own, which the app would show but never score."
        )
    yield faq(OWN_RULES, N_("What do our own rules say?"), None, sentence)
    yield from (AS_WRITTEN(text=line) for line in notes.splitlines() if line)


@paragraph("corrections", N_("Correcting a mistake"))
def corrections(rules: HouseRules) -> Passages:
    yield faq(
        "corrections",
        N_("May we correct a score?"),
        YES,
        N_("Any entry can be corrected or struck out, and the whole game is scored again."),
    )
    yield faq(
        "later-entries",
        N_("What does a correction do to the later hands?"),
        None,
        N_(
            "Later entries are never deleted: they are scored again, and one that no longer "
            "fits is flagged until you mend it."
        ),
    )
    yield faq(
        "missed-hands",
        N_("What of the hands missed by a player who was never really out?"),
        None,
        N_(
            "A player whom a correction brings back in counts as having sat out the hands that "
            "they missed."
        ),
    )
    yield faq(
        "should-be-out",
        N_("What of the hands played by someone who should have been out?"),
        None,
        N_(
            "The cards of a player who should have been out still decide the hand for the others, "
            "but that player neither scores, pays nor is paid."
        ),
    )
    yield faq(
        "void-entries",
        N_("What of an entry that a correction makes impossible?"),
        None,
        N_(
            "Coming back, joining, leaving or an adjustment that a correction makes impossible "
            "counts as nothing and costs nothing, and so does all that follows the game’s new "
            "end."
        ),
    )
    yield SILENT
