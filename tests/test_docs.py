"""The manual's links lead somewhere, its examples run, and its reference leaves nothing out."""

import dataclasses
import doctest
import json
import re
from urllib.parse import urlsplit

import click
import pytest
from click.testing import CliRunner

import scorekeeper
from scorekeeper.cli import main
from scorekeeper.pocket.app import create_pocket_app
from scorekeeper.rules.game_types import GAME_TYPES
from scorekeeper.rules.log.game_log import AMENDMENTS
from scorekeeper.rules.log.records import STAMPS
from tests.manual import ROOT, documented_routes, reference_page, route_shape
from tests.sheets.long_games import sample

DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
EVERY_GAME_TYPE = pytest.mark.parametrize("game_type", GAME_TYPES.values(), ids=GAME_TYPES)


def prose_of(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def links_in(page):
    """Each relative link and picture, as the file that it leads to and its anchor."""
    found = re.findall(r'(?:\]\(|\b(?:src|href)=")([^)"\s]+)', prose_of(page))
    return [
        ((page.parent / link.path).resolve() if link.path else page, link.fragment)
        for link in map(urlsplit, found)
        if not link.scheme
    ]


def anchors_in(page):
    """The anchors that GitHub gives the page's headings."""
    headings = re.findall(r"^#+ (.*)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def example(page, language):
    return re.search(rf"```{language}\n(.*?)```", reference_page(page), re.DOTALL)[1]


def unnamed(names, text):
    """Those of the names that the text does not show as code."""
    return [name for name in names if not re.search(rf"`{name}[`( ]", text)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_anchor_and_picture_resolves(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_in(target))
    ]
    assert not broken


def test_the_readme_lists_every_page():
    assert not set(DOCS) - {target for target, _ in links_in(ROOT / "README.md")}


def test_every_picture_is_shown_with_alt_text():
    shown = {target for page in PAGES for target, _ in links_in(page)}
    assert not set((ROOT / "docs" / "screens").iterdir()) - shown
    tags = [tag for page in PAGES for tag in re.findall("<img.*?>", prose_of(page))]
    assert not [tag for tag in tags if not re.search('alt="[^"]', tag)]


def test_the_page_of_routes_has_every_route_and_no_other(tmp_path):
    # The pocket edition has all the server's routes, and a few of its own.
    app = create_pocket_app(tmp_path / "scores.db")
    app.extensions["store"].close()
    served = {
        (method, route_shape(rule.rule))
        for rule in app.url_map.iter_rules()
        for method in rule.methods - {"HEAD", "OPTIONS"}
    }
    assert documented_routes().keys() == served


def test_the_page_of_commands_has_every_command_and_flag():
    context, page = click.Context(main), reference_page("commands")
    for name in main.list_commands(context):
        assert f"\n## {name}\n" in page
        options = [p for p in main.get_command(context, name).params if isinstance(p, click.Option)]
        flags = [flag for option in options for flag in (*option.opts, *option.secondary_opts)]
        assert not unnamed(flags, page), name


def test_the_example_of_a_game_file_scores_as_shown():
    scored = CliRunner().invoke(main, ["score", "-", "--json"], input=example("game-file", "json"))
    assert json.loads(scored.stdout) == json.loads(example("commands", "json"))


def test_the_example_of_a_home_made_sheet_is_read():
    command = ["standings", "-", "--game", "yaniv", "--rows", "games", "--json"]
    ranked = CliRunner().invoke(main, command, input=example("home-made-sheets", "csv"))
    points = {row["name"]: row["points"] for row in json.loads(ranked.stdout)["standings"]}
    assert points == {"Dana": 3, "Béla": 2, "Anna": 1}


def test_the_page_on_python_runs_and_has_every_offered_name():
    page = reference_page("python")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    results = doctest.DocTestRunner().run(examples)
    assert results.attempted
    assert not results.failed
    assert not unnamed(scorekeeper.__all__, page)


@EVERY_GAME_TYPE
def test_the_reference_names_every_entry_field_and_question(game_type):
    moves, questions = game_type.moves, game_type.questions
    fields = {f.name for move in moves.values() for f in dataclasses.fields(move) if f.compare}
    fields -= {"from_start"}  # written as `from`
    assert not unnamed([*moves, *AMENDMENTS, *STAMPS, *fields], reference_page("game-file"))
    asked = [field.key for question in questions.values() for field in question.fields]
    assert not unnamed([*questions, *asked], reference_page("referee"))
    assert not unnamed(sample(game_type.key).summary(), reference_page("commands"))


@EVERY_GAME_TYPE
def test_the_page_of_house_rules_has_every_default_and_preset(game_type):
    page = reference_page("house-rules")
    for key, value in game_type.rules().to_json().items():
        assert f"`{key}` (`{json.dumps(value)}`)" in page
    assert not unnamed([preset.key for preset in game_type.presets], page)
