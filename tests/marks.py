import pytest


def slow(values):
    """Leave these further cases of a test to `make test-slow`."""
    return [pytest.param(value, marks=pytest.mark.slow) for value in values]
