"""The steps of a merge that work out which of their people is which of ours."""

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
from scorekeeper.ledger.table_copy import GameCopy, GameOrResult, PersonCopy, players_of
from scorekeeper.rules.reasons import Illegal, Phrase
from scorekeeper.rules.text import name_key, unaccented_name_key

# Each unknown person is offered a share of `CHOICES_IN_ALL`, and at least `LEAST_CHOICES`, so that
# the page grows with the number of people and not with its square.
LEAST_CHOICES, CHOICES_IN_ALL = 12, 3000

PLAYED_TOGETHER = Phrase(
    "merge.played_together", "%(names)s played in the same game, so they are two people."
)


def match_people(merge: Merge) -> None:
    """Give each of their people an id in `merge.our_ids`: by their id, or else by asking."""
    _undo_our_wrong_merges(merge)
    unknown = []
    for person in merge.theirs.people.values():
        matches = [each for each in merge.candidate_ids(person.id) if each in merge.people]
        if not matches:
            unknown.append(person)
            continue
        our_id, *merged_by_them = matches
        merge.match(person.id, our_id)
        _take_later_name(merge, person, our_id)
        for other in merged_by_them:
            _merge_people(merge, our_id, other)
    _ask_who_they_are(merge, unknown)
    _refuse_one_person_in_two_seats(merge, unknown)
    _ask_about_shared_seats(merge)
    for person in merge.theirs.people.values():
        # The person that they were matched to may since have been merged into another.
        our_id = merge.our_ids[person.id] = merge.current_id(merge.our_ids[person.id])
        if person.listed and our_id in merge.people:
            merge.people[our_id] = merge.people[our_id]._replace(listed=True)


def add_newcomers(merge: Merge) -> None:
    """Add the new people who are listed, or whom a game, a result or a payment names."""
    needed = {person for each in merge.games_and_results for person in each.people.values()}
    needed.update(person for payment in merge.payments.values() for person in payment.people)
    # Whoever lost their only seat by a rename must be there if that is undone.
    former_names: set[str] = set()
    if merge.newcomers.keys() - needed:
        for game in merge.games.values():
            former_names.update(name for name, _ in all_names_in(game) if name not in game.people)
    for our_id, person in merge.newcomers.items():
        if our_id in needed or person.listed or person.name in former_names:
            merge.people.setdefault(our_id, person)


def all_names_in(game: GameCopy) -> list[tuple[str, str]]:
    """Return each name that a player has had in the game, before a rename too, with their id."""
    people = dict(game.people)
    # Searching the text spares parsing the many logs that have no rename.
    if b'"rename"' in game.log.text:
        for entry in reversed(game.log.file()["entries"]):
            if entry["type"] == "rename" and entry["to"] in people:
                people.setdefault(entry["player"], people[entry["to"]])
    return list(people.items())


def _undo_our_wrong_merges(merge: Merge) -> None:
    """Bring back each person whom we merged into someone they have played with in their copy."""
    if not merge.merged:
        return
    for record in merge.theirs.games_and_results:
        players_by_our_id = defaultdict(list)
        for person in sorted(players_of(record)):
            players_by_our_id[merge.current_id(person)].append(person)
        for kept, players in players_by_our_id.items():
            if kept not in merge.people:
                continue
            # One of them stays `kept`: the one who has that id, or else the first.
            staying = kept if kept in players else players[0]
            for gone in players:
                if gone != staying:
                    _unmerge(merge, kept, gone)


def _unmerge(merge: Merge, kept: str, gone: str) -> None:
    """Make `gone` a person again, as their copy has them, and take their name off `kept`."""
    del merge.merged[gone]
    merge.wrong_merges.append(WrongMerge(kept, gone, made_by_us=True))
    kept_person, restored = merge.people[kept], merge.theirs.people[gone]
    other_names = tuple(name for name in kept_person.other_names if name != restored.name)
    merge.people[gone] = restored
    merge.people[kept] = kept_person._replace(other_names=other_names)


def _merge_people(merge: Merge, kept: str, gone: str) -> None:
    """Merge two of our people into one, unless they have played together in either copy."""
    if merge.unmerged_people & {kept, gone}:
        return
    if any({kept, gone} <= players_of(each) for each in merge.games_and_results):
        merge.wrong_merges.append(WrongMerge(kept, gone, made_by_us=False))
        return
    removed = merge.people.pop(gone)
    person = _with_other_names(merge.people[kept], (removed.name, *removed.other_names))
    merge.people[kept] = person._replace(listed=person.listed or removed.listed)
    merge.merged[gone] = kept
    new_ids = {gone: kept}
    merge.games = {each.id: merge.with_people(each, new_ids) for each in merge.games.values()}
    merge.results = {each.id: merge.with_people(each, new_ids) for each in merge.results.values()}
    payments = (payment.with_people(new_ids) for payment in merge.payments.values())
    merge.payments = {each.id: each for each in payments if not each.is_self_payment}


def _ask_who_they_are(merge: Merge, unknown: Sequence[PersonCopy]) -> None:
    """Ask which of our unmatched people each unknown person is. With none left, they are new."""
    matched = set(map(merge.current_id, merge.our_ids.values()))
    unmatched = [our_id for our_id in merge.people if our_id not in matched]
    by_seat = _matches_by_seat(merge, set(unmatched))
    suggestions = _suggestions(merge, unknown, unmatched, by_seat) if unknown and unmatched else {}
    offered = unmatched[: max(LEAST_CHOICES, CHOICES_IN_ALL // (len(unknown) or 1))]
    for person in unknown:
        our_id = SOMEONE_NEW
        if unmatched:
            suggested, sure = suggestions.get(person.id, (SOMEONE_NEW, False))
            choices = list(dict.fromkeys([SOMEONE_NEW, *offered, suggested]))
            key = f"{QuestionKind.PERSON}-{fingerprint(merge.ours.id, person.id)[:12]}"
            ours = [merge.people[each] for each in choices[1:]]
            question = MergeQuestion(
                key, QuestionKind.PERSON, choices, ours, [person], suggested, sure
            )
            our_id = merge.ask_question(question) or SOMEONE_NEW
        if our_id == SOMEONE_NEW:
            our_id = merge.candidate_ids(person.id)[0]
            merge.newcomers[our_id] = person._replace(id=our_id)
        elif by_seat.get(person.id) == our_id or _was_renamed_from_ours(merge, person, our_id):
            _take_later_name(merge, person, our_id)
        elif merge.theirs.id:
            _keep_our_name(merge, person, our_id)
        merge.match(person.id, our_id)


def _refuse_one_person_in_two_seats(merge: Merge, asked_about: Sequence[PersonCopy]) -> None:
    """Raise `Illegal` if the answers have matched two players of one game to the same person."""
    if not asked_about:
        return
    asked_ids = {person.id for person in asked_about}
    for record in merge.theirs.games_and_results:
        first_matched: dict[str, str] = {}
        for person in sorted(players_of(record) & asked_ids):
            other = first_matched.setdefault(merge.our_ids[person], person)
            if other != person:
                names = [merge.theirs.people[each].name for each in (other, person)]
                raise Illegal(PLAYED_TOGETHER(names=sorted(names)))


def _ask_about_shared_seats(merge: Merge) -> None:
    """Ask whether two people are one, where the copies give one seat of a game to each of them."""
    for pair in _people_sharing_a_seat(merge):
        ours, theirs = map(merge.current_id, pair)
        person = merge.people.get(theirs) or merge.newcomers[theirs]
        if ours == theirs or _have_played_together(merge, ours, theirs):
            continue
        if merge.ask(QuestionKind.ALIKE, (ONCE, BOTH), [merge.people[ours]], [person]) == ONCE:
            merge.people[theirs] = merge.newcomers.pop(theirs, person)
            _merge_people(merge, ours, theirs)


def _people_sharing_a_seat(merge: Merge) -> list[tuple[str, str]]:
    """Return our person and theirs, wherever they have the same name in the same game."""
    matched = set(merge.our_ids.values())
    pairs = []
    for their_game in merge.theirs.games.values():
        if not (our_game := _our_copy_of(merge, their_game)):
            continue
        for name, their_id in their_game.people.items():
            ours, theirs = our_game.people.get(name), merge.our_ids[their_id]
            # A newcomer was offered our unmatched people already, so that is not asked twice.
            if ours and ours != theirs and (ours in matched or theirs in merge.people):
                pairs.append((ours, theirs))
    return list(dict.fromkeys(pairs))


def _have_played_together(merge: Merge, one: str, other: str) -> bool:
    """Does a game or a result in either copy have both of these people, given by our ids?"""
    in_theirs = (
        {merge.current_id(merge.our_ids[person]) for person in players_of(record)}
        for record in merge.theirs.games_and_results
    )
    in_ours = map(players_of, merge.games_and_results)
    return any({one, other} <= players for players in (*in_theirs, *in_ours))


def _our_copy_of(merge: Merge, their_game: GameCopy) -> GameCopy | None:
    """Return our game that has their game's id, or is a version on its branch, if we have one."""
    versions = merge.versions_on_branch(their_game.id)
    return merge.games[versions[0]] if versions else None


def _matches_by_seat(merge: Merge, unmatched: set[str]) -> dict[str, str]:
    """Map their people to our unmatched ones who began a game of both copies in the same seat."""
    if not unmatched:
        return {}
    matches: dict[str, str] = {}
    for their_game in merge.theirs.games.values():
        if our_game := _our_copy_of(merge, their_game):
            seats = zip(their_game.people.values(), our_game.people.values(), strict=False)
            starters = list(seats)[: len(their_game.log.file()["players"])]
            matches |= {theirs: ours for theirs, ours in starters if ours in unmatched}
    return matches


def _suggestions(
    merge: Merge,
    unknown: Sequence[PersonCopy],
    unmatched: Sequence[str],
    by_seat: Mapping[str, str],
) -> dict[str, tuple[str, bool]]:
    """Map each unknown person to the likeliest of our unmatched ones, and whether that is sure.

    The clues are tried from the strongest to the weakest, and nobody is suggested twice.
    """
    available = set(unmatched)
    # Reversed, so that where two share a name, the earlier one ends up in the lookups.
    people = [merge.people[our_id] for our_id in reversed(unmatched)]
    by_name = {name_key(person.name): person.id for person in people}
    in_results = [seat for result in merge.results.values() for seat in result.people.items()]
    merged_in = [(name, person.id) for person in people for name in person.other_names]
    by_other_name = {name_key(name): our_id for name, our_id in (*in_results, *merged_in)}

    # A name that was given up may since be someone else's, so only games of shared days count.
    our_seats = _names_on_days_of(merge.theirs.games_and_results, merge.games.values())
    by_name_in_our_games = {name: our_id for name, our_id in our_seats if our_id in available}
    their_seats = _names_on_days_of(merge.games_and_results, merge.theirs.games.values())
    by_name_in_their_games = {who: by_name[name] for name, who in their_seats if name in by_name}

    by_plain_name = {unaccented_name_key(person.name): person.id for person in people}
    first_names = defaultdict(list)
    for name, our_id in by_plain_name.items():
        first_names[name.partition(" ")[0]].append(our_id)

    def by_first_name(name: str) -> str | None:
        """Match Anna to Anna K., or the other way round, but not Anna B. to Anna K."""
        first, _, rest = unaccented_name_key(name).partition(" ")
        matches = [by_plain_name.get(first)] if rest else first_names[first]
        return matches[0] if len(matches) == 1 else None

    clues: list[tuple[Callable[[PersonCopy], str | None], bool]] = [
        (lambda person: by_name.get(name_key(person.name)), True),
        (lambda person: by_other_name.get(name_key(person.name)), True),
        (lambda person: by_seat.get(person.id), False),
        (lambda person: by_name_in_their_games.get(person.id), False),
        (lambda person: by_name_in_our_games.get(name_key(person.name)), False),
        (lambda person: by_plain_name.get(unaccented_name_key(person.name)), False),
        (lambda person: by_first_name(person.name), False),
    ]
    suggestions: dict[str, tuple[str, bool]] = {}
    for clue, sure in clues:
        for person in unknown:
            if person.id not in suggestions and (likely := clue(person)) in available:
                suggestions[person.id] = likely, sure
                available.remove(likely)
    return suggestions


def _names_on_days_of(
    records: Iterable[GameOrResult], games: Iterable[GameCopy]
) -> list[tuple[str, str]]:
    """Return each name's key, with its person, in those `games` that share a day with a record."""
    days = set(map(day_of, records))
    on_those_days = (game for game in games if day_of(game) in days)
    return [(name_key(name), who) for game in on_those_days for name, who in all_names_in(game)]


def _was_renamed_from_ours(merge: Merge, theirs: PersonCopy, our_id: str) -> bool:
    """Has their person been renamed, after playing a game under the name that ours has?"""
    if not theirs.renamed:
        return False
    games = (game for game in merge.theirs.games.values() if theirs.id in game.people.values())
    return any((merge.people[our_id].name, theirs.id) in all_names_in(game) for game in games)


def _take_later_name(merge: Merge, theirs: PersonCopy, our_id: str) -> None:
    """Give our person their copy's name if it was chosen later, and add its other names."""
    person = merge.people[our_id]
    if theirs.renamed and (not person.renamed or _rename_order(theirs) > _rename_order(person)):
        person = person._replace(name=theirs.name, renamed=theirs.renamed)
    merge.people[our_id] = _with_other_names(person, theirs.other_names)


def _keep_our_name(merge: Merge, theirs: PersonCopy, our_id: str) -> None:
    """Keep our person's name, and remember theirs as another name for them.

    Where the two differ this counts as a rename now, so their copy takes our name from us.
    """
    person = _with_other_names(merge.people[our_id], (theirs.name, *theirs.other_names))
    if person.name != theirs.name:
        person = person._replace(renamed=merge.now)
    merge.people[our_id] = person


def _rename_order(person: PersonCopy) -> tuple[datetime | None, str]:
    """Order renames by their time. The name breaks a tie, alike in every copy."""
    return person.renamed, person.name


def _with_other_names(person: PersonCopy, names: Iterable[str]) -> PersonCopy:
    """Return the person with these added to their `other_names`."""
    others = tuple(sorted({*person.other_names, *names} - {person.name}))
    return person if set(others) == set(person.other_names) else person._replace(other_names=others)
