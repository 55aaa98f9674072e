"""Reads and uses the money pages as a person would."""

import html
import io
import re

from tests.games import finish
from tests.web.forms import same_table

ANNA = finish("Anna", "rummy", None, 12, 23)
BELA = finish("Béla", "rummy", 12, None, 23)


def text(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", page)).split())


def _bill(phone, url):
    lists = re.findall(r'<ul class="list transfers">(.*?)</ul>', phone.get(url).text, re.S)
    # As a screen reader says them, without the arrows.
    said = re.sub(r'<span class="arrow".*\n', "", "".join(lists))
    return re.findall(r"<li>(.*?)</li>", said, re.S)


def transfers(phone, url):
    return [text(item) for item in _bill(phone, url)]


def paid(phone, url):
    """What the page says was paid and not undone, the latest first."""
    page = re.sub(r"<del .*?</del>", "", phone.get(url).text, flags=re.S)
    return [text(p) for p in re.findall(r'<p class="debt">(.*?)</p>', page, re.S)]


def fields(form):
    return {k: html.unescape(v) for k, v in re.findall(r'name="(\w+)" value="([^"]*)"', form)}


def forms(phone, url, action=""):
    """The fields of each form on the page that posts to this address."""
    found = re.findall(f'action="{url}{action}">(.*?)</form>', phone.get(url).text, re.S)
    return [fields(form) for form in found]


def send(phone, url, form):
    return text(phone.post(url, data=form, follow_redirects=True).text)


def pay_all(phone, url):
    for form in forms(phone, url):
        assert "Marked as paid." in send(phone, url, form)


def undo_latest(phone, url):
    return send(phone, url + "/undo", forms(phone, url, "/undo")[0])


def debt_form(phone, url, debt):
    (item,) = [item for item in _bill(phone, url) if text(item).startswith(debt)]
    page = phone.get(html.unescape(re.search(r'href="([^"]*)"', item)[1])).text
    return fields(page) | {"amount": re.search(r'name="amount"[^>]* value="([^"]*)"', page)[1]}


def pay_one(phone, url, debt, **typed):
    return send(phone, url + "/debt", debt_form(phone, url, debt) | typed)


def upload(phone, data, table=""):
    """With no table it goes to its own, or else to a new one."""
    page = phone.post("/import", data={"file": (io.BytesIO(data), "file"), "table": table})
    return same_table(phone, page, yes=False)
