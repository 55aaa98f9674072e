"""Values that no form expects, and ways to spoil a request with them."""

import json

NUMBERS = [
    *("0", "-0", "-1", "99", "200", "999999999"),
    *map(str, (2**31, -(2**31) - 1, 2**63, -(2**63) - 1, 10**15 - 1, 1 - 10**15)),
    *("9" * 400, "9" * 5000, "0" * 5000 + "1", "1+" * 99 + "1", "999999+999999", "+", "-", "--1"),
    *("1.5", "1,5", ".", "1e309", "NaN", "inf", "1_000", "0x10", "1 000", " 1 ", "−7"),
    *("٣", "۱۲", "१२", "１２", "²", "½", "①", "Ⅻ", "1٣", "\u200f5\u200e", "5\x00"),
]
TEXTS = [
    *("", " ", "\x00", "a\x00b", "\r\nSet-Cookie: a=b", "\t\n", "\x1b[2J", "\x7f\x85", "\u2028"),
    *("\u202eabc", "\u2067", "\u2069\u2069", "\u200f", "\u200b\u200d", "\ufeff", "\uffff"),
    *("\u0301" * 50, "ﷺ" * 20, "İß", "👨‍👩‍👧", "\U0010ffff", "שָׁלוֹם", "x" * 201, "ő" * 9000),
    *("<script>alert(1)</script>", "\"'><", "%s %(name)s %", "{{ 7 * 7 }} {0}", "=1+1", "\\"),
    *("../..", "//", "/\\", "/\u2028", "/[", "?#&=", "null", "None", "[]", '{"a": 1}', "\\ud800"),
    # What belongs in some other field.
    *("Anna", "ANNA ", "נועה", "hand", "rules", "paid", "own", "start", "yaniv", "buli", "rummy"),
    *("sat_out", "thrown_in", "EUR", "JPY", "KWD", "XXX", "200=150", "5=5", "1=-999999", "zz:1"),
    *("KH KH KH KH KH", "JK JK JK JK JK", "7H 8H 9H / / 5S", "/", "K " * 60, "10", "1H", "3 / 4"),
]
# Lone surrogates, a cut character, an overlong NUL and UTF-16: none of them is UTF-8.
BYTES = [b"\xed\xa0\x80", b"a\xed\xbf\xbf", b"\xc3", b"\xc0\x80", b"\xff\xfea\x00"]
JUNK = [*NUMBERS, *TEXTS, *BYTES]
# Only an escape in a game file can bring a lone surrogate as far as a Python string.
JSON_JUNK = [
    *("\ud800", "a\udfff", "\x00", "", "Anna", "0001-01-01T00:00:00+23:59", "9999-12-31T23:59-23"),
    *(None, True, 0, -1, 3, 1.5, float("nan"), 2**63, -(10**400)),
    *([], [[]], [None], ["\ud800"], {}, {"\ud800": 1}, {"\x00": 1}, {"Anna": "\ud800"}),
]


def spoiled(rng, ask, part, name):
    """The request with junk for a piece of its "path", or for a name in its "query" or "form"."""
    # Small numbers name other players and entries, and so get furthest.
    junk = str(rng.randint(0, 24)) if rng.random() < 0.15 else rng.choice(JUNK)
    if part == "path":
        junk = junk if isinstance(junk, bytes) else junk.encode()
        head, _, tail = ask.path.rpartition(name)
        return ask._replace(path=head.encode() + junk + tail.encode())
    pairs = getattr(ask, part)
    others = tuple(pair for pair in pairs if pair[0] != name)
    real, luck = dict(pairs).get(name), rng.random()
    if not (real and isinstance(real, str)):
        return ask._replace(**{part: (*others, (name, junk))})
    if real.startswith("{") and luck < 0.9:
        values = [json.dumps(spoiled_json(rng, json.loads(real)))]
    elif luck < 0.1:
        values = []
    elif luck < 0.2:
        values = rng.sample([real, junk], 2)
    elif luck < 0.35 and isinstance(junk, str):
        cut = rng.randint(0, len(real))
        values = [real[:cut] + junk + real[cut + rng.randint(0, 1) :]]
    else:
        values = [junk]
    return ask._replace(**{part: (*others, *((name, value) for value in values))})


def spoiled_json(rng, data):
    holder, key = rng.choice(list(_places_in(data)))
    if rng.random() < 0.1:
        del holder[key]
    else:
        holder[key] = rng.choice(JSON_JUNK)
    return data


def _places_in(data):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield data, key
        if isinstance(value, dict | list):
            yield from _places_in(value)
