"""A table's past, its workbook and its picture, with no server."""

import pytest
from openpyxl import load_workbook

from tests.browser.pocket.installed import under_a_subpath
from tests.browser.pocket.test_features import download, import_file
from tests.sheets.test_homemade import HOME_SHEETS

pytestmark = pytest.mark.slow


@under_a_subpath
def test_a_home_made_sheet_becomes_a_workbook_and_a_picture(phone, pocket, tmp_path):
    page = phone.page
    import_file(page, pocket.url, HOME_SHEETS / "hands.csv")
    book = load_workbook(download(page, page.get_by_role("link", name="Excel workbook"), tmp_path))
    assert list(book["Games"].values)[1][3:] == ("Apa", 32, 16, 106)
    page.get_by_role("link", name="Share as a picture").press("Enter")
    picture = download(page, page.get_by_role("button", name="Share"), tmp_path)
    assert picture.read_bytes().startswith(b"\x89PNG")
    assert "Zsófi" in page.locator(".picture img").get_attribute("alt")
