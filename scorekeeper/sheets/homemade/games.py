"""Tells where one game of a worksheet ends and the next begins, and what each came to."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import compress, pairwise, takewhile

from scorekeeper.rules.reasons import Phrase
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.blocks import Block, BlockLine
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.dates import once_an_evening
from scorekeeper.sheets.homemade.lines import Note, RowKind, Scores

HIGHEST_USUAL_HAND = 60

OTHER_SUM = Phrase(
    "import.other_sum",
    "The sum says %(written)s, but the hands add up to %(figure)s, which counts.",
)

AFTER_A_GAP = Phrase(
    "import.after_a_gap", "Counted with the game above, though an empty row parts them."
)

SheetGame = list[Scores]


def start_key(line: BlockLine) -> str:
    """Return the key of the choice whether a game starts at this line."""
    return f"{line.key}.starts"


def guess_row_kind(
    blocks: Sequence[Block], lines: Sequence[Scores], *, in_a_column: bool
) -> RowKind:
    """Guess whether each line holds a whole game, one hand's points, or running totals."""
    played = [each for each in lines if each.looks_played]
    headings = [each.heading for block in blocks for each in block.fields if each.counts]
    headings += [text for each in played[:1] for text in each.line.cells]
    runs: dict[Hashable, list[int]] = {}
    games, above = Counter[str](), Counter[str]()
    for place, each in enumerate(played):
        if place > 1 and each.figures == above:  # most likely a sum, which would look like a rise
            continue
        above.update(each.figures)
        for name in each.figures.keys() - each.called:
            games[name] += each.hand == 1 or each.follows_header
            runs.setdefault((name, each.game, games[name]), []).append(each.figures[name])
    rises = [after >= before for run in runs.values() for before, after in pairwise(run)]
    if in_a_column and not any(block.having("hand") for block in blocks) and not rises:
        return "games"
    if any(each.tables for each in played[1:] if each.tables != played[0].tables) or (
        in_a_column and _change_opponents(played)
    ):
        return "games"
    if any(words.mentions(heading, words.RUNNING) for heading in headings):
        return "totals"
    if len(rises) > len(runs) and sum(rises) >= 0.85 * len(rises):
        return "totals"
    if any(words.mentions(heading, words.HANDS) for heading in headings):
        return "hands"
    days = [each.day for each in played if each.day]
    grouped = any(block.having("game") for block in blocks) and bool(rises)
    if not grouped and (
        len(set(days)) > 1 or any(words.mentions(h, words.GAMES) for h in headings)
    ):
        return "games"
    large = [number > HIGHEST_USUAL_HAND for run in runs.values() for number in run[:-1] or run]
    return "games" if sum(large) > len(large) / 5 else "hands"


def _change_opponents(lines: Sequence[Scores]) -> bool:
    """Do some come and others go between most rounds at a table? Each round is then a game."""
    tables: dict[Hashable, dict[int, set[str]]] = {}
    for each in lines:
        if each.game and each.hand is not None:
            rounds = tables.setdefault((each.day, each.game), {})
            rounds.setdefault(each.hand, set()).update(each.figures)
    steps = [pair for rounds in tables.values() for pair in pairwise(rounds.values())]
    return 2 * sum(bool(one - other and other - one) for one, other in steps) > len(steps)


def games_in_turn(lines: Sequence[Scores], rows: RowKind, choices: Choices) -> list[SheetGame]:
    """Split lines that each hold all the players' figures into games, each with its sums."""
    games: list[SheetGame] = []
    before: Scores | None = None
    label, day, hand = "", None, None
    totals, signalled, ended = dict[str, int](), False, False
    for each in lines:
        if each.is_sum:
            signalled |= not each.is_subtotal or each.follows_caption
            ended |= each.is_subtotal is False
        else:
            if before is None or rows == "games":
                starts = True
            else:
                guess = ended or _starts(each, before, label, day, hand)
                if guess is None:
                    guess = signalled or _is_signalled(each, totals, rows)
                starts = choices.holds(start_key(each.line), guess=guess)
            if starts:
                games.append([])
                totals, hand = {}, None
            hand = hand if each.hand is None else each.hand
            before, signalled, ended = each, False, False
            label, day = each.game or label, each.day or day
            totals |= {name: n for name, n in each.figures.items() if name not in each.called}
        if games:
            games[-1].append(each)
    return games


def at_each_table(game: SheetGame) -> list[SheetGame]:
    """Part lines whose players sat at several tables into a game for each."""
    tables = game[0].tables
    seated: dict[str, set[str]] = {}
    for name in (name for each in game for name in each.figures):
        seated.setdefault(tables.get(name, ""), set()).add(name)
    if len(seated) < 2:
        return [game]
    return [
        [
            replace(each, figures={k: n for k, n in each.figures.items() if k in names})
            for each in game
        ]
        for names in seated.values()
    ]


def games_by_label(lines: Sequence[Scores], rows: RowKind, choices: Choices) -> list[SheetGame]:
    """Gather lines that each hold one player's figure, in whatever order they stand."""
    games: list[SheetGame] = []
    latest: dict[Hashable, tuple[SheetGame, set[Hashable]]] = {}
    label, day, captions, previous = "", None, 0, None
    played = [each for each in lines if not each.is_sum]
    by_gaps = rows == "games" and _stand_in_groups(played) and not any(e.day for e in played)
    for each in played:
        label, day = each.game or label, each.day or day
        captions += each.follows_caption or (by_gaps and each.follows_gap)
        key = label, day, captions, each.kind, each.hand if rows == "games" else None
        # Nobody has two figures for one hand, so a second one is another game's.
        figures = {(name, each.hand) for name in each.figures}
        repeats = rows == "games" or each.hand is not None
        found = latest.get(key)
        guess = found is None or (repeats and not figures.isdisjoint(found[1]))
        found = found or previous
        if found is None or choices.holds(start_key(each.line), guess=guess):
            games.append([])
            found = games[-1], set()
        latest[key] = previous = found
        found[0].append(each)
        found[1].update(figures)
    return games


def _stand_in_groups(lines: Sequence[Scores]) -> bool:
    """Have they no numbers to tell their games by, and two or more between empty rows?"""
    numbered = any(each.hand is not None or each.game for each in lines)
    return _are_runs([each.follows_gap for each in lines]) and not numbered


def _are_runs(follows_gap: Sequence[bool]) -> bool:
    starts = [place for place, follows in enumerate(follows_gap) if follows and place]
    return all(after - before > 1 for before, after in pairwise([0, *starts, len(follows_gap)]))


def totals_of(game: SheetGame, rows: RowKind) -> dict[str, int]:
    """Return each player's final total: the sum of their hands, or else their last figure."""
    played = [each for each in game if not each.is_sum]
    if rows == "hands":
        return _added(played)
    totals = dict.fromkeys((name for each in played for name in each.figures), 0)
    in_order = all(each.hand is not None for each in played) and len(played[0].figures) == 1
    for each in sorted(played, key=lambda each: each.hand or 0) if in_order else played:
        # A caller's running total stays what it was.
        totals |= {name: n for name, n in each.figures.items() if name not in each.called}
    return totals


def days_of(games: Sequence[SheetGame]) -> Iterator[date | None]:
    """Yield each game's date. A blank may mean the same as above."""
    written = [game[0].written_day for game in games]
    blank_is_same, day = once_an_evening(written), None
    for game, text in zip(games, written, strict=True):
        same = text in words.DITTO or (blank_is_same and not text)
        own = next((each.day for each in game if each.day), None)
        day = own or game[0].captioned or (day if same else None)
        yield day


def other_sums(game: SheetGame, totals: dict[str, int]) -> Iterator[Note]:
    """Yield where the first sum under the last hand is not what the hands give."""
    closing = list(takewhile(lambda each: each.is_sum, reversed(game)))
    for each in closing[-1:]:
        for name, figure in each.figures.items():
            if figure != totals.get(name, 0):
                yield Note(each.line, OTHER_SUM(written=figure, figure=totals.get(name, 0)), name)


def unexplained_gaps(game: SheetGame) -> Iterator[Note]:
    """Yield each empty row between runs of figures, which may or may not part two games."""
    played = [each for each in game if not each.is_sum]
    if _stand_in_groups(played):
        yield from (Note(each.line, AFTER_A_GAP()) for each in played[1:] if each.follows_gap)


def gaps_between_names(block: Block) -> Iterator[Note]:
    """Yield each empty row between groups of players, where the names run down the side."""
    rows, players = {each.index for each in block.fields}, block.having("player")
    follows_gap = [each.index - 1 not in rows for each in players]
    if _are_runs(follows_gap) and not any(line.is_seating for line in block.lines):
        parted = list(compress(players[1:], follows_gap[1:]))
        yield from (Note(block.header, AFTER_A_GAP(), each.name) for each in parted)


def _added(lines: Iterable[Scores]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for each in lines:
        totals.update(each.figures)
    return dict(totals)


def _starts(
    line: Scores, before: Scores, label: str, day: date | None, hand: int | None
) -> bool | None:
    """Does the sheet say that a game starts here? None where it does not say.

    `label`, `day` and `hand` are the latest that were written.
    """
    if line.kind != before.kind or not line.tables.items() <= before.tables.items():
        return True
    if line.game and label:
        return line.game != label or line.follows_caption
    if line.hand is not None and hand is not None:
        return line.hand <= 1 <= hand
    return True if line.follows_caption or (line.day and day and line.day != day) else None


def _is_signalled(line: Scores, totals: dict[str, int], rows: RowKind) -> bool:
    """Do new names, or running totals that begin again, show that a game starts here?"""
    if rows != "totals":
        return line.follows_header
    shown = (name for name in line.figures if name in totals and name not in line.called)
    pairs = [(totals[name], line.figures[name]) for name in shown]
    fallen = sum(now < was for was, now in pairs)
    if line.follows_header:
        return not pairs or 2 * fallen >= len(pairs)
    halved = 2 * sum(now for _, now in pairs) < sum(was for was, _ in pairs)
    # Where one total stands still, that player called, and the others were reset.
    stands_still = any(now == was != 0 for was, now in pairs)
    return fallen > max(1, len(pairs) / 2) and halved and not stands_still
