"""The rulebook, under a game's own house rules or under a preset, and its search."""

from dataclasses import dataclass
from functools import lru_cache

from flask import Blueprint, abort, render_template, request, url_for

from scorekeeper.rules.house import HouseRules, Preset
from scorekeeper.rules.kind import Kind
from scorekeeper.rules.kinds import KINDS
from scorekeeper.rules.rulebook.paragraphs import Paragraph, Source, rulebook_of
from scorekeeper.rules.rulebook.search import LONGEST_QUERY, Index
from scorekeeper.web.access import Visit, visit_game
from scorekeeper.web.language import words
from scorekeeper.words import LANGUAGES, words_in

bp = Blueprint("rulebook", __name__)


@dataclass(frozen=True, slots=True)
class Book:
    """The rulebook that is asked for: a game's, or a preset's."""

    kind: Kind
    rules: HouseRules
    visit: Visit | None = None
    preset: Preset | None = None


@bp.get("/g/<game_id>/rules")
def in_game(game_id: str) -> str:
    return _page(_of_game(game_id))


@bp.get("/g/<game_id>/rules/search")
def search_in_game(game_id: str) -> str:
    return _answers(_of_game(game_id))


@bp.get("/rules/<kind>", endpoint="open")
def open_book(kind: str) -> str:
    return _page(_of_preset(kind))


@bp.get("/rules/<kind>/search")
def search_open(kind: str) -> str:
    return _answers(_of_preset(kind))


@bp.app_template_global()
def rule_paragraph(kind: Kind | str, paragraph_id: str) -> Paragraph:
    return rulebook_of(_kind(kind).key).paragraph(paragraph_id)


@bp.app_template_global()
def rule_url(kind: Kind | str, rules: HouseRules, game_id: str | None, paragraph_id: str) -> str:
    if game_id:
        return url_for("rulebook.in_game", game_id=game_id, _anchor=paragraph_id)
    kind = _kind(kind)
    nearest, _differences = kind.preset_of(rules)
    # The first preset goes by the bare address, which is the one kept for use offline.
    preset = None if nearest is kind.presets[0] else nearest.key
    return url_for("rulebook.open", kind=kind.key, preset=preset, _anchor=paragraph_id)


def _kind(kind: Kind | str) -> Kind:
    return KINDS[kind] if isinstance(kind, str) else kind


def _of_game(game_id: str) -> Book:
    visit = visit_game(game_id)
    return Book(visit.game.kind, visit.game.rules, visit=visit)


def _of_preset(kind_key: str) -> Book:
    kind = KINDS.get(kind_key) or abort(404)
    key = request.args.get("preset") or kind.presets[0].key
    preset = next((p for p in kind.presets if p.key == key), None) or abort(404)
    return Book(kind, kind.rules().changed(preset.changes), preset=preset)


def _page(book: Book) -> str:
    return render_template(
        "rulebook/show.html",
        book=book,
        visit=book.visit,
        chapters=rulebook_of(book.kind.key).chapters,
        changed=book.rules.differences(book.kind.rules()),
        Source=Source,
        longest_query=LONGEST_QUERY,
        **_search(book),
    )


def _answers(book: Book) -> str:
    return render_template("rulebook/answers.html", book=book, live=True, **_search(book))


def _search(book: Book) -> dict[str, object]:
    query = request.args.get("q", "").strip()[:LONGEST_QUERY]
    if not query:
        return {"query": "", "found": []}
    # People quarrel in their own language, whatever the phone is set to. The phone's wins a tie.
    languages = dict.fromkeys((words().language, *LANGUAGES))
    indexes = [_index(book.kind.key, book.rules, language) for language in languages]
    best = max(indexes, key=lambda index: index.knows(query))
    return {"query": query, "found": best.search(query)}


@lru_cache(maxsize=24)
def _index(kind_key: str, rules: HouseRules, language: str) -> Index:
    return Index(rulebook_of(kind_key), rules, words_in(language).say, language)
