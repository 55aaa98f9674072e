"""What each way of tidying or comparing text keeps, and what it ignores."""

import pytest

from scorekeeper.rules.reasons import Illegal
from scorekeeper.rules.text import (
    clean_text,
    name_key,
    plain_figures,
    printable,
    search_key,
    spelling_key,
    unaccented_name_key,
    word_key,
)

KEYS = (spelling_key, name_key, unaccented_name_key, word_key, search_key)


@pytest.mark.parametrize(
    ("one", "other", "equal_under"),
    [
        ("ANNA", "anna", KEYS),
        ("Do\u0301ra", "\u200fDóra", KEYS),
        ("Ann  Lee ", "Ann Lee", (spelling_key, name_key, unaccented_name_key)),
        ("O'Neil", "O’Neil", (name_key, unaccented_name_key, word_key, search_key)),
        ("Dóra", "Dora", (unaccented_name_key, word_key, search_key)),
        ("מֶלֶךְ", "מלך", (unaccented_name_key, word_key, search_key)),
        ("ג'וקר", "גוקר", (word_key, search_key)),
        ("מלך", "מלכ", (search_key,)),
        ("ássz", "ász", (search_key,)),
        ("Anna", "Anne", ()),
    ],
)
def test_each_key_ignores_its_own_differences(one, other, equal_under):
    assert tuple(key for key in KEYS if key(one) == key(other)) == equal_under


def test_the_key_that_ids_are_made_from_never_changes():
    assert name_key(" \u2068Ｄóra\u200d  “O’Groß” ") == "dóra ''o'gross''"


def test_stored_text_keeps_its_case_accents_and_emoji():
    family = "👩\u200d👧"
    assert clean_text(f" \u200fDo\u0301ra\n\t{family}\x00", 40) == f"Dóra {family}"


def test_stored_text_is_measured_once_it_is_clean():
    assert clean_text("  abc\u200b ", 3) == "abc"
    with pytest.raises(Illegal):
        clean_text("abcd", 3)


def test_a_quotation_is_cut_short_and_shows_what_cannot_be_printed():
    assert printable("\u202eAb\x00 cdef", 6) == "Ab\ufffd c"


def test_figures_get_the_usual_digits_spaces_and_minus():
    assert plain_figures(" \u200e−１\u00a0２３４ Ft") == "-1 234 Ft"
