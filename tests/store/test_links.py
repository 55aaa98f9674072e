import pytest

from scorekeeper.rules.reasons import Refusal
from scorekeeper.store import Access, Missing, Role
from tests.store.playing import at_once, hand, join, play, start


@pytest.fixture
def table(game):
    return game.table_id


def test_each_link_grants_its_role_at_its_own_table(store, table):
    other = start(store, device="someone else").table_id
    for role in Role:
        assert join(store, table, role, role.name).id == table
        assert store.access(role.name, table) == Access(role)
        assert store.access(role.name, other) is None
        assert [found.id for found in store.tables_of(role.name)] == [table]
    assert store.access("keeper", table).role is Role.KEEPER
    assert store.tables_of("stranger") == []


def test_a_role_sees_no_greater_link(store, table):
    assert list(store.links(table, Role.WATCH)) == [Role.WATCH]
    assert list(store.links(table, Role.PLAYER)) == [Role.PLAYER, Role.WATCH]
    assert len(set(store.links(table, Role.KEEPER).values())) == 3


def test_a_lesser_link_never_demotes_and_a_greater_keeps_the_seat(store, table):
    join(store, table, Role.PLAYER, "phone")
    store.take_seat("phone", table, "Anna")
    join(store, table, Role.WATCH, "phone")
    assert store.access("phone", table).role is Role.PLAYER
    join(store, table, Role.KEEPER, "phone")
    access = store.access("phone", table)
    assert (access.role, access.seat) == (Role.KEEPER, "Anna")


def test_links_opened_at_once_leave_the_greatest(store, table):
    roles = [*Role, *Role]
    opened = at_once(6, lambda n: join(store, table, roles[n], "phone").id)
    assert opened == [table] * 6
    assert store.access("phone", table).role is Role.KEEPER


@pytest.mark.parametrize("role", [Role.PLAYER, Role.KEEPER])
def test_replacing_a_link_ends_its_grants_but_the_replacers(store, game, table, role):
    elsewhere = start(store, device=role.name).table_id
    old = store.links(table, Role.KEEPER)
    for each in Role:
        join(store, table, each, each.name)
    new = store.replace_link(table, role, "keeper")
    assert store.links(table, Role.KEEPER) == old | {role: new}
    assert store.open_link(old[role], role.name) is None
    assert store.pulse(role.name, game.id) is None
    assert {each for each in Role if store.access(each.name, table)} == set(Role) - {role}
    assert store.access("keeper", table).role is Role.KEEPER
    assert store.access(role.name, elsewhere)
    assert store.open_link(new, role.name).id == table


def test_nobody_slips_in_while_a_link_is_replaced(store, open_store, table):
    other = open_store()
    for _ in range(5):
        old = store.links(table, Role.PLAYER)[Role.PLAYER]

        def race(n, old=old):
            if n:
                return other.open_link(old, f"phone {n}")
            return store.replace_link(table, Role.PLAYER, "keeper")

        assert not any(isinstance(result, Exception) for result in at_once(5, race))
        assert not any(store.access(f"phone {n}", table) for n in range(1, 5))


def test_junk_finds_nothing(store, table):
    for junk in ("", "nope", "a\0b", "\ud800", "' OR 1=1 --", "%", "x" * 100_000):
        assert store.open_link(junk, "phone") is None
        assert store.table(junk) is store.game(junk) is None
        assert store.access(junk, table) is store.access("keeper", junk) is None
        assert store.pulse("keeper", junk) is None
        assert store.games_of(junk) == store.people(junk) == store.tables_of(junk) == []
        assert store.links(junk, Role.KEEPER) == store.reports(junk) == {}
        with pytest.raises(Missing):
            store.append(junk, hand(), seen=0, key=junk)


def test_a_tables_settings_are_kept(store, open_store):
    table = store.create_table("  Friday\0 night ", "keeper")
    assert (table.name, table.players_may_save, table.pays_as_it_goes) == (
        "Friday night",
        True,
        False,
    )
    store.change_table(table.id, players_may_save=False)
    store.change_table(table.id, name="ליל שישי", pays_as_it_goes=True)
    with pytest.raises(Refusal):
        store.change_table(table.id, name="x" * 61)
    now = open_store().table(table.id)
    assert (now.name, now.players_may_save, now.pays_as_it_goes) == ("ליל שישי", False, True)


def test_deleting_a_table_leaves_no_row_of_it(store, game, table, row_counts):
    kept = row_counts()
    doomed = start(store)
    token = store.links(doomed.table_id, Role.WATCH)[Role.WATCH]
    play(store, doomed.id, hand())
    store.report(doomed.id, "Anna", "5", seen=1)
    store.take_seat("keeper", doomed.table_id, "Anna")
    store.delete_table(doomed.table_id)
    store.delete_table(doomed.table_id)
    assert row_counts() == kept
    assert store.game(doomed.id) is store.open_link(token, "phone") is None
    with pytest.raises(Missing):
        start(store, doomed.table_id)
