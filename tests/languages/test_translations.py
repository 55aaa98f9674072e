"""The committed catalogues are complete and current. `make translations` updates them."""

import pytest

from scorekeeper.rules.cards.card import ACE, JACK, KING, QUEEN
from scorekeeper.words import TRANSLATIONS, words_in
from tools.translations import TRANSLATED, extract, faults


@pytest.fixture(scope="module")
def texts():
    return extract()


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_text_is_translated_and_compiled(language, texts):
    if found := faults(language, texts):
        listed = "\n".join(found[:30])
        pytest.fail(f"{len(found)} faults; see docs/translations.md\n{listed}", pytrace=False)


def test_every_catalogue_is_offered():
    assert {folder.name for folder in TRANSLATIONS.iterdir() if folder.is_dir()} == set(TRANSLATED)


@pytest.mark.parametrize("language", TRANSLATED)
def test_the_four_corner_letters_differ(language):
    assert len({words_in(language).rank_letter(rank) for rank in (JACK, QUEEN, KING, ACE)}) == 4
