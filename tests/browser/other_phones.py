"""States of the scoreboard that take another phone to reach. Each starts on a spare game."""

from scorekeeper.store import Role
from scorekeeper.store.reports import SentFigure
from tests.browser.scene import SIX, hand


def _stored(phone):
    return phone.scene.store.games.get(phone.page.url.rsplit("/", 1)[1])


def _send(phone, player, figure, **more):
    stored = _stored(phone)
    sent = SentFigure(figure, **more)
    phone.scene.store.reports.put(stored.id, SIX[player], sent, seen=stored.game.version)


def _queue(phone, *typed):
    phone.page.context.set_offline(True)
    for place, keys in enumerate(typed, 1):
        phone.type_hand("Anna", keys)
        phone.save()
        phone.page.wait_for_selector(f"#outbox li:nth-child({place})")


def _take_seat(phone):
    stored = _stored(phone)
    phone.scene.store.people.take_seat(phone.scene.devices["keeper"], stored.table_id, "Anna")
    phone.page.reload()


def all_in(phone):
    for player, figure in enumerate(("5", "12", "23")):
        _send(phone, player, figure, ended_by=None if player else 0)


def disagreement(phone):
    phone.type_hand("Anna", "51223")
    _send(phone, 1, "21")


def two_calls(phone):
    for player, figure in enumerate(("5", "4")):
        _send(phone, player, figure, ended_by=player)


def own_figure(phone):
    _take_seat(phone)
    _send(phone, 0, "4", ended_by=0)


def changing_own_figure(phone):
    own_figure(phone)
    phone.tap(phone.page.locator("#own-figure label"))
    phone.keys("3")


def figure_set_aside(phone):
    _take_seat(phone)
    entries, game_id = phone.scene.store.entries, _stored(phone).id
    entries.append(game_id, hand(SIX, 0, 5, 12, 23), seen=0, key="k")
    _send(phone, 0, "12")
    entries.append(game_id, {"type": "undo", "entry": 1}, seen=1, key="k")


def figure_waiting(phone):
    _take_seat(phone)
    phone.page.context.set_offline(True)
    phone.type_hand("Anna", "4")
    phone.tap(phone.page.locator("#report"))


def changing_a_waiting_hand(phone):
    _queue(phone, "51223")
    phone.tap(phone.page.locator("#outbox [data-change]"))


def joining_offline(phone):
    _queue(phone, "51223")
    phone.tap(phone.page.locator("#arrivals summary"))
    phone.page.fill("#arrivals [name=player]", "Dana")
    phone.tap(phone.page.locator("#arrivals button"))


def stopped_queue(phone):
    _queue(phone, "51223")
    out = {"type": "adjust", "player": SIX[2], "points": 250, "reason": SIX[0]}
    phone.scene.store.entries.append(_stored(phone).id, out, seen=0, key="k")
    phone.page.context.set_offline(False)


def before_a_join(phone):
    _queue(phone, "51223")
    join = {"type": "join", "player": "Dana"}
    phone.scene.store.entries.append(_stored(phone).id, join, seen=0, key="k")
    phone.page.context.set_offline(False)


def late_figure(phone):
    figure_waiting(phone)
    phone.scene.store.entries.append(_stored(phone).id, hand(SIX, 0, 5, 12, 23), seen=0, key="k")
    phone.page.context.set_offline(False)


def line_up(phone):
    _queue(phone, "51223", "33040")
    for seen, totals in enumerate([(5, 21, 23), (1, 9, 8)]):
        phone.scene.store.entries.append(
            _stored(phone).id, hand(SIX, 0, *totals), seen=seen, key="k"
        )
    phone.page.context.set_offline(False)


def shut_out(phone):
    _queue(phone, "51223")
    phone.scene.store.links.replace(_stored(phone).table_id, Role.KEEPER, "another phone")
    phone.page.context.set_offline(False)
