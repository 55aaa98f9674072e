"""The Hungarian catalogue as a Hungarian table meets it: searches, card faces and sentences."""

import re

import pytest

from scorekeeper.rules.cards.notation import NO_CARDS, read_shown
from scorekeeper.rules.game import Game
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.words import words_in
from tests.quarrels import each_of, first
from tools.translations import po_file, read

HU = words_in("hu")

EITHER = {
    "ace-in-runs": ["ász a király után", "lehet az ász a sor végén?", "D K A", "magas asz"],
    "jokers": ["dzsóker párban", "lehet két joker egy sorban", "dzsoli", "jokerrel"],
    "values": ["mennyit ér az ász", "hány pont a dáma"],
    "runs": ["sorozat", "egyszínűnek kell lennie a sornak?"],
    "sets": ["három egyforma", "terc"],
    "deal": ["hány lapot kapunk", "hányan játszhatják"],
    "old-throws": ["elfogyott a pakli"],
    "turn": ["előbb húzok vagy dobok", "lehet passzolni"],
    "who-starts": ["ki kezd", "ki oszt?", "ki jön"],
    "never-all-out": ["mindketten kiestünk", "mi van, ha mindenki kiesik"],
    "joining": ["beszállhat még valaki", "új játékos jött"],
    "corrections": ["elírtam a pontot", "rosszul írtuk be"],
    "misdeal": ["rosszul osztott"],
    "adjusting": ["csalt"],
    "sitting-out": ["kihagyok egy kört", "kimaradhatok?"],
    "ending-early": ["hagyjuk abba", "abba kell hagynunk"],
    "winning": ["ki nyert", "mikor van vége"],
}
QUARRELS = {
    "yaniv": EITHER
    | {
        "assaf": ["döntetlen", "ugyanannyi pontom van", "egyenlő", "asszaf", "ugyanannyink van"],
        "landing": ["pont 200", "pontosan 200 lett", "kereken 100", "lenullázódik"],
        "presets": ["felezés"],
        "call": ["mikor mondhatom be", "muszáj bemondani?", "hétnél be lehet mondani"],
        "penalty": ["30 pont", "mennyi a büntetés", "dupla assaf"],
        "challenger": ["ki kap nullát"],
        "taking": ["felvehetem a középső lapot?"],
        "thrown-joker": ["kivehetem a jokert"],
        "going-out": ["200 felett", "mikor esek ki"],
        "slapdown": ["ugyanazt húztam"],
        "slips": ["rádobhatom"],
        "values": [*EITHER["values"], "mennyit ér a joker"],
    },
    "buli": EITHER
    | {
        "buy-back": ["visszaírás", "beiratkozhatok?", "vissza lehet vásárolni", "visszaszállhatok"],
        "places": ["döntetlen", "holtverseny"],
        "going-out": ["pont 100", "száznál kiesek?"],
        "knock": ["kopoghatok négyessel", "kopogas", "ásszal lehet kopogni"],
        "rummy": ["römi", "romi"],
        "deadwood": ["hozzárakhatok?", "össze nem függő lapok"],
        "loose-joker": ["mennyit ér a dzsóker", "kezemben maradt a joker"],
        "new-deal": ["újraosztás", "vétó", "kérhetek új lapokat"],
        "turned-up": ["felső lap", "felütött lapot fel lehet venni"],
        "kis-buli": ["kisbuli", "pont 50"],
        "piccolo": ["pikkoló", "pikolo"],
        "suit_flush": ["színflös", "szín flöss"],
        "kitty": ["kié a kassza", "ki viszi a kasszát"],
        "throwing-in": ["bedobhatom a lapjaimat", "feladom"],
        "payments": ["mennyit kell fizetni a römiért", "ki fizet"],
    },
}


@each_of(QUARRELS)
def test_a_quarrel_finds_its_paragraph_first(game, query, id):
    assert first(game, query) == id


@pytest.mark.parametrize("game", GAME_TYPES)
def test_the_search_boxs_own_examples_find_their_rules(game):
    examples = HU.gettext("ace high, joker in a pair…").split(",")
    assert [first(game, query) for query in examples] == [
        "ace-in-runs",
        "jokers",
    ]


def test_card_faces_read_b_d_k_a():
    cards = read_shown("10h Jh Qs Kd Ac").cards
    assert HU.say(cards) == "10♥ B♥ D♠ K♦ A♣"
    assert re.findall("<b>(.*?)</b>", HU.html(cards)) == ["10", "B", "D", "K", "A"]


def test_a_card_is_named_suit_first_and_can_be_typed_as_it_is_shown():
    cards = read_shown("7h Jc Qd Ks Ah JK").cards
    names = [HU.card_name(card) for card in cards]
    assert names == ["kőr 7", "treff bubi", "káró dáma", "pikk király", "kőr ász", "dzsóker"]
    assert read_shown(", ".join(names)).cards == cards
    assert read_shown(HU.say(cards)).cards == cards


def test_the_example_of_how_to_type_cards_can_be_typed():
    example = HU.say(NO_CARDS()).split(": ")[1].rstrip(".")
    assert read_shown(example).cards == read_shown("7h 8h 9h").cards


def translations():
    return [
        text
        for message in read(po_file("hu"))
        for text in (message.string if message.pluralizable else [message.string])
    ]


def test_no_placeholder_takes_a_suffix_or_an_article():
    """Both depend on how the name or the number is spoken."""
    glued = re.compile(r"%\(\w+\)s[”)]?-?\w|\baz? „?%\(|\ba\(z\)", re.IGNORECASE)
    texts = translations()
    assert len(texts) > 1000
    assert [text for text in texts if glued.search(text)] == []


def last_story(players, *entries, **rules):
    game = Game.start("buli", players, rules).extend(entries)
    return [HU.say(reason).replace("\u00a0", " ") for reason in game.lines[-1].story]


def rummy(finisher, **totals):
    return {"type": "hand", "finisher": finisher, "finish": "rummy", "totals": totals}


def test_one_player_pays_in_forints():
    assert last_story(["Anna", "Béla"], rummy("Anna", Béla=20), unit=10_000) == [
        "Römi! Anna −10 pontot kap.",
        "Béla fizet (20 000 Ft), Anna kapja.",
    ]


def test_two_players_each_pay_in_euros():
    hand = rummy("Anna", Béla=20, Cili=8)
    story = last_story(["Anna", "Béla", "Cili"], hand, unit=25, currency="EUR")
    assert story[-1] == "Béla és Cili fizet (fejenként 0,50 EUR), Anna kapja."


def test_a_buy_back_is_offered_with_its_total_and_its_price():
    game = Game.start("buli", ["Anna", "Béla", "Cili"]).add(rummy("Anna", Béla=100, Cili=45))
    [offer] = game.state.offers()
    assert HU.say(offer.terms) == "Béla újra beiratkozhat, 45 ponttal. Az ára 3\u00a0Ft."


def test_a_tap_is_no_knock_and_a_table_is_no_furniture():
    """The word for a tap, koppint, sounds like buli's knock. A table's people are a társaság."""
    avoided = re.compile("koppint|asztal", re.IGNORECASE)
    assert [text for text in translations() if avoided.search(text)] == []
