import pytest

from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Access, Missing, Role
from scorekeeper.store.reports import SentFigure
from tests.store.playing import at_once, hand, join, play, start


@pytest.fixture
def table(game):
    return game.table_id


def test_each_link_grants_its_role_at_its_own_table(store, table):
    other = start(store, device="someone else").table_id
    for role in Role:
        assert join(store, table, role, role.name).id == table
        assert store.links.access(role.name, table) == Access(role)
        assert store.links.access(role.name, other) is None
        assert [found.id for found in store.tables.of_device(role.name)] == [table]
    assert store.links.access("keeper", table).role is Role.KEEPER
    assert store.tables.of_device("stranger") == []


def test_a_role_sees_no_greater_link(store, table):
    assert list(store.links.of_table(table, Role.WATCH)) == [Role.WATCH]
    assert list(store.links.of_table(table, Role.PLAYER)) == [Role.PLAYER, Role.WATCH]
    assert len(set(store.links.of_table(table, Role.KEEPER).values())) == 3


def test_a_lesser_link_never_demotes_and_a_greater_keeps_the_seat(store, table):
    join(store, table, Role.PLAYER, "phone")
    store.people.take_seat("phone", table, "Anna")
    join(store, table, Role.WATCH, "phone")
    assert store.links.access("phone", table).role is Role.PLAYER
    join(store, table, Role.KEEPER, "phone")
    access = store.links.access("phone", table)
    assert (access.role, access.seat) == (Role.KEEPER, "Anna")


def test_links_opened_at_once_leave_the_greatest(store, table):
    roles = [*Role, *Role]
    opened = at_once(6, lambda n: join(store, table, roles[n], "phone").id)
    assert opened == [table] * 6
    assert store.links.access("phone", table).role is Role.KEEPER


@pytest.mark.parametrize("role", [Role.PLAYER, Role.KEEPER])
def test_replacing_a_link_ends_its_grants_but_the_replacers(store, game, table, role):
    elsewhere = start(store, device=role.name).table_id
    old = store.links.of_table(table, Role.KEEPER)
    for each in Role:
        join(store, table, each, each.name)
    new = store.links.replace(table, role, "keeper")
    assert store.links.of_table(table, Role.KEEPER) == old | {role: new}
    assert store.links.open(old[role], role.name) is None
    assert store.links.change_count(role.name, game.id) is None
    assert {each for each in Role if store.links.access(each.name, table)} == set(Role) - {role}
    assert store.links.access("keeper", table).role is Role.KEEPER
    assert store.links.access(role.name, elsewhere)
    assert store.links.open(new, role.name).id == table


def test_nobody_slips_in_while_a_link_is_replaced(store, open_store, table):
    other = open_store()
    for _ in range(5):
        old = store.links.of_table(table, Role.PLAYER)[Role.PLAYER]

        def race(n, old=old):
            if n:
                return other.links.open(old, f"phone {n}")
            return store.links.replace(table, Role.PLAYER, "keeper")

        assert not any(isinstance(result, Exception) for result in at_once(5, race))
        assert not any(store.links.access(f"phone {n}", table) for n in range(1, 5))


def test_junk_finds_nothing(store, table):
    for junk in ("", "nope", "a\0b", "\ud800", "' OR 1=1 --", "%", "x" * 100_000):
        assert store.links.open(junk, "phone") is None
        assert store.tables.get(junk) is store.games.get(junk) is None
        assert store.links.access(junk, table) is store.links.access("keeper", junk) is None
        assert store.links.change_count("keeper", junk) is None
        assert (
            store.games.of_table(junk)
            == store.people.of_table(junk)
            == store.tables.of_device(junk)
            == []
        )
        assert store.links.of_table(junk, Role.KEEPER) == {}
        assert store.reports.of_game(junk) == []
        with pytest.raises(Missing):
            store.entries.append(junk, hand(), seen=0, key=junk)


def test_a_tables_settings_are_kept(store, open_store):
    table = store.tables.create("  Friday\0 night ", "keeper")
    assert (table.name, table.players_may_save, table.pays_as_it_goes) == (
        "Friday night",
        True,
        False,
    )
    store.tables.change(table.id, players_may_save=False)
    store.tables.change(table.id, name="ליל שישי", pays_as_it_goes=True)
    with pytest.raises(Refusal):
        store.tables.change(table.id, name="x" * 61)
    now = open_store().tables.get(table.id)
    assert (now.name, now.players_may_save, now.pays_as_it_goes) == ("ליל שישי", False, True)


def test_deleting_a_table_leaves_no_row_of_it(store, game, table, row_counts):
    kept = row_counts()
    doomed = start(store)
    token = store.links.of_table(doomed.table_id, Role.WATCH)[Role.WATCH]
    play(store, doomed.id, hand())
    store.reports.put(doomed.id, "Anna", SentFigure("5"), seen=1)
    store.people.take_seat("keeper", doomed.table_id, "Anna")
    store.tables.delete(doomed.table_id)
    store.tables.delete(doomed.table_id)
    assert row_counts() == kept
    assert store.games.get(doomed.id) is store.links.open(token, "phone") is None
    with pytest.raises(Missing):
        start(store, doomed.table_id)
