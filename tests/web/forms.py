"""Reads a page's form as a browser would, so that a test posts what a person would."""

import html
import re
from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._select = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append((given.get("action"), {}))
        elif "disabled" in given:
            return
        elif tag == "select":
            self._select = given["name"]
        elif tag == "option" and self._select:
            if "selected" in given or self._select not in self.forms[-1][1]:
                self.forms[-1][1][self._select] = given["value"]
        elif tag == "input" and "name" in given:
            unticked = given.get("type") in ("radio", "checkbox") and "checked" not in given
            if not unticked:
                self.forms[-1][1][given["name"]] = given.get("value") or ""

    def handle_endtag(self, tag):
        if tag == "select":
            self._select = None


def form_of(response, action=""):
    """The address and fields of the first form whose address ends so."""
    reader = _Forms()
    reader.feed(response.text)
    forms = [(url or response.request.full_path, fields) for url, fields in reader.forms]
    return next((url, fields) for url, fields in forms if url.endswith(action))


def submit(client, page, action="", **typed):
    """Open a page, or take a response, and send its form with these fields changed."""
    url, fields = form_of(client.get(page) if isinstance(page, str) else page, action)
    return client.post(url, data=fields | typed, csrf=False)


def same_table(client, page, yes=True):
    """Answer "The same table?", if this page asks it."""
    if 'id="familiar"' not in page.text:
        return page
    url, fields = form_of(page)
    if yes and "formaction" in page.text:
        return client.post(
            html.unescape(re.search('formaction="(.*?)"', page.text)[1]), data=fields
        )
    return client.post(url, data=fields | {"new_table": "1"})
