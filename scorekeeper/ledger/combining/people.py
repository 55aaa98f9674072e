"""Who in the other copy is who at the table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from scorekeeper.ledger.combining.duplicates import day_of
from scorekeeper.ledger.combining.merge import Merge, WrongMerge
from scorekeeper.ledger.combining.questions import (
    BOTH,
    ONCE,
    SOMEONE_NEW,
    MergeQuestion,
    QuestionKind,
)
from scorekeeper.ledger.ids import fingerprint
from scorekeeper.ledger.table_copy import (
    GameCopy,
    PersonCopy,
    players_of,
)
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.text import name_key, unaccented_name_key

# So that the choices on a page grow with the people, and not with their square.
LEAST_CHOICES, CHOICES_IN_ALL = 12, 3000

PLAYED_TOGETHER = Phrase(
    "merge.played_together", "%(names)s played in the same game, so they are two people."
)


def add_people(merge: Merge) -> None:
    """Match their people to ours by id, and ask about the others."""
    _restore_people(merge)
    unknown = []
    for person in merge.theirs.people.values():
        if found := [own for own in merge.here(person.id) if own in merge.people]:
            merge.link(person.id, found[0])
            _take_name(merge, person, found[0])
            for other in found[1:]:
                _merge_people(merge, found[0], other)
        else:
            unknown.append(person)
    _ask_who(merge, unknown)
    _ask_about_shared_seats(merge)
    merge.ids.update({person: merge.kept(merge.ids[person]) for person in merge.theirs.people})
    for own in (merge.ids[each.id] for each in merge.theirs.people.values() if each.listed):
        if own in merge.people:
            merge.people[own] = merge.people[own]._replace(listed=True)


def seat_newcomers(merge: Merge) -> None:
    """Add those of their people who are listed, or whom a game, a result or a payment names."""
    played = merge.played
    needed = {person for each in played for person in each.people.values()}
    needed.update(person for payment in merge.payments.values() for person in payment.people)
    # Whoever lost their only seat by a rename must be there if that is undone.
    games = merge.games.values() if merge.newcomers.keys() - needed else ()
    former = {name for game in games for name, _ in names_borne(game) if name not in game.people}
    for own, person in merge.newcomers.items():
        if own in needed or person.listed or person.name in former:
            merge.people.setdefault(own, person)


def _restore_people(merge: Merge) -> None:
    """Take back the merging of two people who have played together in their copy."""
    for each in merge.theirs.played if merge.merged else ():
        seats = defaultdict(list)
        for person in sorted(players_of(each)):
            seats[merge.kept(person)].append(person)
        for kept, same in seats.items():
            for own in (
                sorted(same, key=lambda own: own != kept)[1:] if kept in merge.people else ()
            ):
                del merge.merged[own]
                merge.merged_in_error.append(WrongMerge(kept, own, here=True))
                merge.people[own], heir = merge.theirs.people[own], merge.people[kept]
                names = tuple(name for name in heir.other_names if name != merge.people[own].name)
                merge.people[kept] = heir._replace(other_names=names)


def _take_name(merge: Merge, theirs: PersonCopy, own: str) -> None:
    """The later rename holds."""
    person = merge.people[own]
    if theirs.renamed and (not person.renamed or _named(theirs) > _named(person)):
        person = person._replace(name=theirs.name, renamed=theirs.renamed)
    merge.people[own] = _also_called(person, theirs.other_names)


def _merge_people(merge: Merge, kept: str, gone: str) -> None:
    """Make two of ours one, as they are in their copy, unless they have played together."""
    if merge.restored & {kept, gone}:
        return
    if any({kept, gone} <= players_of(each) for each in merge.played):
        merge.merged_in_error.append(WrongMerge(kept, gone, here=False))
        return
    person = merge.people.pop(gone)
    heir = _also_called(merge.people[kept], (person.name, *person.other_names))
    merge.people[kept] = heir._replace(listed=heir.listed or person.listed)
    merge.merged[gone], ids = kept, {gone: kept}
    merge.games = {own: merge.seated(game, ids) for own, game in merge.games.items()}
    merge.results = {own: merge.seated(each, ids) for own, each in merge.results.items()}
    payments = (payment.with_people(ids) for payment in merge.payments.values())
    merge.payments = {each.id: each for each in payments if not each.is_self_payment}


def _ask_who(merge: Merge, unknown: Sequence[PersonCopy]) -> None:
    claimed = set(map(merge.kept, merge.ids.values()))
    free = [own for own in merge.people if own not in claimed]
    by_seat = _by_seat(merge, set(free))
    suggestions = _suggestions(merge, unknown, free, by_seat) if unknown and free else {}
    offered = free[: max(LEAST_CHOICES, CHOICES_IN_ALL // (len(unknown) or 1))]
    for person in unknown:
        own = SOMEONE_NEW
        if free:
            suggested, sure = suggestions.get(person.id, (SOMEONE_NEW, False))
            choices = list(dict.fromkeys([SOMEONE_NEW, *offered, suggested]))
            key = f"{QuestionKind.PERSON}-{fingerprint(merge.ours.id, person.id)[:12]}"
            ours = [merge.people[each] for each in choices[1:]]
            asked = MergeQuestion(
                key, QuestionKind.PERSON, choices, ours, [person], suggested, sure
            )
            own = merge.put(asked) or SOMEONE_NEW
        if own == SOMEONE_NEW:
            own = merge.here(person.id)[0]
            merge.newcomers[own] = person._replace(id=own)
        elif by_seat.get(person.id) == own or _was_called(merge, person, own):
            _take_name(merge, person, own)
        elif merge.theirs.id:
            # Our spelling was chosen just now, so it holds in their copy too.
            ours_now = _also_called(merge.people[own], (person.name, *person.other_names))
            differs = person.name != ours_now.name
            merge.people[own] = ours_now._replace(renamed=merge.now) if differs else ours_now
        merge.link(person.id, own)
    _require_apart(merge, unknown)


def _ask_about_shared_seats(merge: Merge) -> None:
    """Ask whether two people are one, where each copy has its own under one name in one game."""
    claimed, pairs = set(merge.ids.values()), dict[tuple[str, str], None]()
    for game in merge.theirs.games.values():
        for own in merge.related(game.id)[:1]:
            seats = merge.games[own].people
            alike = ((seats.get(name, ""), merge.ids[who]) for name, who in game.people.items())
            for ours, theirs in alike:
                # A newcomer was offered those of ours whom nobody has claimed.
                if ours and ours != theirs and (ours in claimed or theirs in merge.people):
                    pairs[ours, theirs] = None
    for pair in pairs:
        ours, theirs = map(merge.kept, pair)
        person = merge.people.get(theirs) or merge.newcomers[theirs]
        played = (
            {merge.kept(merge.ids[who]) for who in players_of(p)} for p in merge.theirs.played
        )
        everywhere = (*played, *map(players_of, merge.played))
        if ours == theirs or any({ours, theirs} <= players for players in everywhere):
            continue
        if merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), [merge.people[ours]], [person]) == ONCE:
            merge.people[theirs] = merge.newcomers.pop(theirs, person)
            _merge_people(merge, ours, theirs)


def _by_seat(merge: Merge, free: set[str]) -> dict[str, str]:
    """By their person, which of ours began a game that both copies have in the same seat."""
    found: dict[str, str] = {}
    for game in merge.theirs.games.values() if free else ():
        for own in merge.related(game.id)[:1]:
            seats = zip(game.people.values(), merge.games[own].people.values(), strict=False)
            starters = list(seats)[: len(game.log.file()["players"])]
            found |= {theirs: ours for theirs, ours in starters if ours in free}
    return found


def _suggestions(
    merge: Merge, unknown: Sequence[PersonCopy], free: Sequence[str], by_seat: Mapping[str, str]
) -> dict[str, tuple[str, bool]]:
    """By their person, the likeliest of ours, and whether that is sure. Each is given once."""
    people, left = [merge.people[own] for own in reversed(free)], set(free)
    written = (pair for each in merge.results.values() for pair in each.people.items())
    once = [*written, *((name, each.id) for each in people for name in each.other_names)]
    called = {name_key(each.name): each.id for each in people}
    once_called = {name_key(name): own for name, own in once}
    # A name that was given up may since be someone else's, so only that day's games tell.
    days = set(map(day_of, merge.theirs.played))
    games = (game for game in merge.games.values() if day_of(game) in days)
    seats = (seat for game in games for seat in names_borne(game))
    played_as = {name_key(name): own for name, own in seats if own in left}
    our_days = set(map(day_of, merge.played))
    games = (game for game in merge.theirs.games.values() if day_of(game) in our_days)
    borne = ((who, name_key(name)) for game in games for name, who in names_borne(game))
    renamed = {who: called[name] for who, name in borne if name in called}
    unaccented = {unaccented_name_key(each.name): each.id for each in people}
    first_names = defaultdict(list)
    for name, own in unaccented.items():
        first_names[name.partition(" ")[0]].append(own)

    def by_first_name(name: str) -> str | None:
        """Anna for Anna K., or the other way round, but not Anna B. for Anna K."""
        first, _, rest = unaccented_name_key(name).partition(" ")
        found = [unaccented.get(first)] if rest else first_names[first]
        return found[0] if len(found) == 1 else None

    clues: list[tuple[Callable[[PersonCopy], str | None], bool]] = [
        (lambda person: called.get(name_key(person.name)), True),
        (lambda person: once_called.get(name_key(person.name)), True),
        (lambda person: by_seat.get(person.id), False),
        (lambda person: renamed.get(person.id), False),
        (lambda person: played_as.get(name_key(person.name)), False),
        (lambda person: unaccented.get(unaccented_name_key(person.name)), False),
        (lambda person: by_first_name(person.name), False),
    ]
    found: dict[str, tuple[str, bool]] = {}
    for clue, sure in clues:
        for person in unknown:
            if person.id not in found and (likely := clue(person)) in left:
                found[person.id] = likely, sure
                left.remove(likely)
    return found


def _require_apart(merge: Merge, asked: Sequence[PersonCopy]) -> None:
    chosen = {person.id for person in asked}
    played = merge.theirs.played
    for each in played if chosen else ():
        first: dict[str, str] = {}
        for person in sorted(players_of(each) & chosen):
            if (other := first.setdefault(merge.ids[person], person)) != person:
                names = [merge.theirs.people[one].name for one in (other, person)]
                raise Illegal(PLAYED_TOGETHER(names=sorted(names)))


def _was_called(merge: Merge, theirs: PersonCopy, own: str) -> bool:
    """Has their person been renamed from the name that ours bears?"""
    games = merge.theirs.games.values() if theirs.renamed else ()
    played = (game for game in games if theirs.id in game.people.values())
    return any((merge.people[own].name, theirs.id) in names_borne(game) for game in played)


def names_borne(game: GameCopy) -> list[tuple[str, str]]:
    """Each name that a player has had in the game, with their person."""
    people = dict(game.people)
    for entry in reversed(game.log.file()["entries"]) if b'"rename"' in game.log.text else ():
        if entry["type"] == "rename" and entry["to"] in people:
            people.setdefault(entry["player"], people[entry["to"]])
    return list(people.items())


def _named(person: PersonCopy) -> tuple[datetime | None, str]:
    return person.renamed, person.name


def _also_called(person: PersonCopy, names: Iterable[str]) -> PersonCopy:
    others = tuple(sorted({*person.other_names, *names} - {person.name}))
    return person if set(others) == set(person.other_names) else person._replace(other_names=others)
