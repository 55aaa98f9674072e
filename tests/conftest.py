import gc
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.databases", "tests.drivers", "tests.servers"]
pytest.register_assert_rewrite("tests.engines.phone")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # The collector would keep walking every module and every test, for a tenth of the suite's time.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def cases():
    """Reads a file of expected results: ours, or outside data that is kept beside the project."""

    def lines(name):
        for folder in (Path(__file__).parent, Path(__file__).parents[2] / "shared"):
            if (path := folder / "cases" / name).is_file():
                return path.read_text(encoding="utf-8").splitlines()
        pytest.skip(f"../shared/cases/{name} is not beside the project")

    return lines
