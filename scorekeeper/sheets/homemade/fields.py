"""Tells what each field of a block is: a player, the dates, the hands' numbers, or none."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from scorekeeper.rules.text import name_key
from scorekeeper.sheets.grid.cells import possible_days
from scorekeeper.sheets.grid.labels import code_of
from scorekeeper.sheets.homemade import words
from scorekeeper.sheets.homemade.blocks import Block, BlockField, Role
from scorekeeper.sheets.homemade.cells import (
    about_whom,
    could_be_name,
    count_in,
    figure_in,
    is_call,
    is_date,
    is_number,
    is_partial_date,
    rough_score,
)
from scorekeeper.sheets.homemade.choices import Choices
from scorekeeper.sheets.homemade.layout import Layout, counts_up

CELLS_LOOKED_AT = 50
_LABELS: tuple[Role, ...] = "date", "game", "hand", "kind"


def roles_in(layout: Layout) -> tuple[Role, ...]:
    """Return the roles that a field can have in this layout."""
    return ("names", "scores", *_LABELS) if layout == "column" else ("player", *_LABELS)


def role_key(field: BlockField) -> str:
    """Return the key of the choice of a field's role."""
    return f"{field.key}.is"


def give_roles(
    block: Block, layout: Layout, choices: Choices, *, rows: str | None
) -> list[BlockField]:
    """Give every field its role. Return the fields that may equally be a column's scores.

    `rows` is what the reader has said a figure is, for a sheet that has both points and totals.
    """
    fields = [each for each in block.fields if not each.is_title]
    guessed: dict[int, Role] = {}
    for each in fields:
        role = _label_role(block, each, layout, choices)
        # Of two words for a hand, such as Parti and Kör, the first is the game.
        if role == "hand" and "hand" in guessed.values() and "game" not in guessed.values():
            guessed = {place: "game" if was == "hand" else was for place, was in guessed.items()}
        if role == "game" or (role and role not in guessed.values()):
            guessed[each.place] = role
    rest = [each for each in fields if each.place not in guessed]
    rest = [each for each in rest if not choices.leaves_out(each.heading)]
    rivals: list[BlockField] = []
    if layout == "column":
        names, rivals = (
            _name_columns(block, rest),
            _score_columns(block, rest, of_hands=rows == "hands"),
        )
        paired = len(names) == len(rivals)
        guessed |= {each.place: "names" for each in (names if paired else names[:1])}
        guessed |= {each.place: "scores" for each in (rivals if paired else rivals[-1:])}
        rivals = [] if paired or len(rivals) < 2 else rivals
    else:
        players = _players(block, rest, choices, is_dated="date" in guessed.values())
        players = [_their_totals(each, rest) for each in players] if rows == "totals" else players
        guessed |= {each.place: "player" for each in players}
    counters = (each for each in rest if each.place not in guessed and _numbers_hands(block, each))
    if "hand" not in guessed.values() and (counter := next(counters, None)):
        guessed[counter.place] = "hand"
    for each in block.fields:
        each.counts = choices.holds(each.key, guess=each.place in guessed)
        role = guessed.get(each.place) or _if_counted(block, each, layout)
        each.role = choices.pick(role_key(each), role, roles_in(layout))
    return rivals


def _their_totals(player: BlockField, fields: Sequence[BlockField]) -> BlockField:
    """Return the field such as "Al total" that stands beside a player's, now under their name."""
    for each in fields:
        said = words.words_of(each.heading)
        name = tuple(word for word in said if word not in words.SUMS | words.RUNNING)
        if name and name != said and name == words.words_of(player.name):
            each.player = player.name
            return each
    return player


def holds_names(block: Block, field: BlockField) -> bool:
    """Does it say who dealt or won? Its cells are then no labels."""
    names, texts = {name_key(each.name) for each in block.fields}, block.texts(field)
    texts = texts[:CELLS_LOOKED_AT]
    return sum(name_key(text) in names for text in texts) > max(1, len(texts) / 2)


def _label_role(block: Block, field: BlockField, layout: Layout, choices: Choices) -> Role | None:
    heading, texts = field.heading, block.texts(field)
    if not texts or choices.leaves_out(heading):
        return None
    if _holds_dates(heading, texts[:CELLS_LOOKED_AT]):
        return "date"
    if _holds_kinds(heading, texts[:CELLS_LOOKED_AT]):
        return "kind"
    if could_be_name(heading) or words.mentions(heading, words.SCORES | words.SUMS):
        return None
    is_sparse = len(texts) < len(block.scored) / 2
    if words.mentions(heading, words.HANDS):
        stands_still = sum(one == other for one, other in pairwise(texts)) >= len(texts) / 2
        return "game" if stands_still and layout != "column" else "hand"
    groups = layout == "column" or len(set(texts)) < len(texts) or is_sparse
    return "game" if groups and words.mentions(heading, words.GAMES | words.TABLES) else None


def _holds_kinds(heading: str, texts: Sequence[str]) -> bool:
    """Does it say which game each line is? Yaniv may be a name or a call, and buli any game."""
    if len(words.games_named(texts)) > 1:
        return 2 * sum(bool(words.games_named([text])) for text in texts) > len(texts)
    kinds = [code_of("game", text) for text in texts]
    if words.only_says(heading, words.KINDS):
        return any(kinds)
    return all(kinds) and not (could_be_name(heading) and all(map(is_call, texts)))


def _holds_dates(heading: str, texts: Sequence[str]) -> bool:
    worded = (text for text in texts if words.words_of(text) and is_partial_date(text))
    if 2 * len([*filter(is_date, texts)] or [*worded]) > len(texts):
        return True
    # A date that is a number, or that cannot be read, counts only under a heading that says so.
    partial = (text for text in texts if not is_number(text) and any(map(str.isdigit, text)))
    return words.mentions(heading, words.DATES) and (any(map(possible_days, texts)) or any(partial))


def _if_counted(block: Block, field: BlockField, layout: Layout) -> Role:
    """Return what a field that is left out would be, if the reader made it count."""
    texts = block.texts(field)[:CELLS_LOOKED_AT]
    if any(map(is_date, texts)):
        return "date"
    if layout == "column":
        return "scores" if any(map(is_number, texts)) else "names"
    return "player" if field.name and (any(map(is_number, texts)) or not texts) else "game"


def _numbers_hands(block: Block, field: BlockField) -> bool:
    texts = block.texts(field)
    is_note = words.mentions(field.heading, words.STATISTICS)
    # One label such as R3 may go on from the page before.
    is_label = len(texts) == 1 and not is_number(texts[0]) and count_in(texts[0]) is not None
    return (is_label or counts_up(texts, strictly=True)) and not is_note


def _holds_scores(block: Block, field: BlockField) -> bool:
    texts = block.texts(field)
    scores = sum(is_number(text) or is_call(text) for text in texts)
    return scores > 0 and 2 * scores >= len(texts)


def _name_columns(block: Block, fields: Sequence[BlockField]) -> list[BlockField]:
    def holds_people(field: BlockField) -> bool:
        texts = block.texts(field)[:CELLS_LOOKED_AT]
        return 2 * sum(map(could_be_name, texts)) > len(texts)

    found = list(filter(holds_people, fields))
    return [each for each in found if words.mentions(each.heading, words.PLAYERS)] or found


def _score_columns(
    block: Block, fields: Sequence[BlockField], *, of_hands: bool
) -> list[BlockField]:
    wording = words.SCORES | words.SUMS | words.RUNNING
    figures = [each for each in fields if any(map(is_number, block.texts(each)))]
    found = [each for each in figures if _holds_scores(block, each)]
    found = [each for each in found if words.mentions(each.heading, wording)] or [
        each
        for each in found
        if not words.mentions(each.heading, words.STATISTICS)
        and not (each is not found[-1] and counts_up(block.texts(each), strictly=False))
    ]
    totals = [each for each in found if words.mentions(each.heading, words.SUMS | words.RUNNING)]
    points = [each for each in found if each not in totals]
    return (points or totals) if of_hands else (totals or points)


def _players(
    block: Block, fields: Sequence[BlockField], choices: Choices, *, is_dated: bool
) -> list[BlockField]:
    """Return the fields with scores under a name, less those that count, add up or hold money."""
    known = [each for each in fields if choices.knows(each.name)]
    if choices.only_known:
        return known
    named = [each for each in fields if could_be_name(each.heading) or each in known]
    found = [each for each in named if _holds_scores(block, each)]
    names = {each.name for each in found if each.name}
    found = [each for each in found if about_whom(each.name) not in names]
    if words.is_series([each.heading for each in found], of_months=not is_dated):
        found = []
    usual = Counter(_unit(block, each) for each in found).most_common(1)
    found = [each for each in found if _unit(block, each) in ("", usual[0][0])]
    while len(found) > 2 and _only_counts(block, found):
        del found[0]
    if len(found) > 2 and _sums_the_rest(block, found):
        del found[-1]
    return [
        each for each in named if each in found or (each in known and _holds_scores(block, each))
    ]


def _unit(block: Block, field: BlockField) -> str:
    """Return what all of its figures are counted in, unless that is points."""
    figures = filter(None, map(figure_in, block.texts(field)[:CELLS_LOOKED_AT]))
    units = {"money" if each.is_money else each.unit.casefold() for each in figures}
    unit = units.pop() if len(units) == 1 else ""
    return (
        ""
        if unit == "p" or words.mentions(unit, words.SCORES | words.CALLED | words.ASSAF)
        else unit
    )


def _only_counts(block: Block, fields: Sequence[BlockField]) -> bool:
    """Does the first of these number the lines? Places such as 1, 2, 3 only look as if they did."""
    texts = block.texts(fields[0])
    if None in map(count_in, filter(is_number, texts)) or not counts_up(texts, strictly=False):
        return False
    lines = (
        [n for each in fields if (n := rough_score(line.cell(each.place))) is not None]
        for line in block.scored
    )
    return not all(place == sorted(line).index(place) + 1 for line in lines for place in line)


def _sums_the_rest(block: Block, fields: Sequence[BlockField]) -> bool:
    lines = [[rough_score(line.cell(each.place)) or 0 for each in fields] for line in block.scored]
    if all(max(line) <= len(line) for line in lines):  # places, where 1 and 2 make 3
        return False
    return sum(map(any, lines)) > 1 and all(sum(line[:-1]) == line[-1] for line in lines)
