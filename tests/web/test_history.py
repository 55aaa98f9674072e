import html
import re

from scorekeeper.rules.game import Game
from scorekeeper.store import Store
from tests.evenings import evening
from tests.games import buli, call, entry, finish, void, yaniv


def figures(client, table_id, kind):
    """Each player's labels and figures, as the page shows them."""
    page = client.get(f"/t/{table_id}/history").text
    section = re.search(f'id="{kind}">(.*?)</section>', page, re.S)[1]
    return {
        plain(re.search(r"<h3>(.*?)</h3>", item)[1]): {
            label: plain(value) for label, value in re.findall(r"<dt>(.*?)</dt>(.*?)</div>", item)
        }
        for item in section.split("<li>")[1:]
    }


def plain(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", markup)).split())


def table_with(store, client, *games):
    table = store.create_table("Fridays", client.device)
    made = [
        store.create_game(table.id, game, device=client.device, key=str(index))
        for index, game in enumerate(games)
    ]
    return table.id, made


def test_each_kind_adds_up_over_games_and_follows_a_rename(store, client):
    won = yaniv(call("Anna", 5, 9, 30), entry("end"))
    rummy = finish("Anna", "rummy", None, 12, 23)
    games = won, yaniv(call("Anna", 6, 4, 30)), buli(rummy), buli(rummy, currency="EUR"), yaniv()
    table_id, made = table_with(store, client, *games)
    store.append(made[1].id, entry("rename", "Anna", to="Ann"), seen=1, key="k")
    assert figures(client, table_id, "yaniv")["Ann"] == {
        "Games": "2",
        "Wins": "1",
        "Average hand": "5.5",
        "Calls": "2",
        "Calls that held": "1",
        "Assafs given": "0",
        "Assafs taken": "1",
        "Resets": "0",
    }
    ann = figures(client, table_id, "buli")["Ann"]
    assert (ann["Rummies"], ann["Buy-backs"], ann["Net money"]) == ("2", "0", "+€0.04 +4 Ft")


def test_only_a_game_that_changed_is_replayed_whoever_changed_it(
    store, client, database_url, monkeypatch
):
    table_id, made = table_with(store, client, *[yaniv(call("Anna", 5, 9, 30))] * 3)
    assert figures(client, table_id, "yaniv")["Anna"]["Calls"] == "3"
    with Store.open(database_url) as elsewhere:
        elsewhere.append(made[0].id, void(1), seen=1, key="k")
        elsewhere.delete_game(made[1].id)
    replayed, replay = [], Game.from_json
    monkeypatch.setattr(Game, "from_json", lambda data: replayed.append(data) or replay(data))
    for _ in range(2):
        assert figures(client, table_id, "yaniv")["Anna"]["Calls"] == "1"
    assert len(replayed) == 1


def test_a_new_table_has_an_empty_history_and_no_bill(store, client):
    table_id, _ = table_with(store, client)
    assert "Nothing to count yet" in client.get(f"/t/{table_id}/history").text
    assert "Nothing has been played for money" in client.get(f"/t/{table_id}/money").text


def test_any_evening_can_be_shown(store, client):
    table_id, made = table_with(store, client, *map(evening, range(12)))
    pages = [f"/t/{table_id}/history", f"/t/{table_id}/money"]
    for url in pages + [f"/g/{stored.id}/money" for stored in made]:
        page = client.get(url)
        assert page.status_code == 200 and "O'Neil <b>" not in page.text
