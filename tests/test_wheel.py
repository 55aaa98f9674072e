"""What an installed copy needs must be inside the wheel."""

import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

from scorekeeper.words import LANGUAGES

ROOT = Path(__file__).parents[1]


def test_the_wheel_carries_the_pages_catalogues_fonts_and_migrations(tmp_path):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        held = {name.removeprefix("scorekeeper/") for name in archive.namelist()}
    pages = [path for folder in ("templates", "static") for path in (ROOT / folder).rglob("*.*")]
    assert held >= {path.relative_to(ROOT).as_posix() for path in pages}
    assert held >= {
        f"translations/{code}/LC_MESSAGES/messages.mo" for code in {*LANGUAGES} - {"en"}
    }
    assert held >= {"sheets/pdf/fonts/DejaVuSans.ttf", "sheets/pdf/fonts/LICENSE.txt"}
    assert "store/migrations/versions/0001_first_schema.py" in held
