"""Numbers as people read them."""

import math

import pytest

from motiftui import units


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, "-"), (True, "yes"), (False, "no"), (0, "0"), (12_000, "12,000"), (0.123456, "0.1235"), ("50%", "50%")],
)
def test_values(value, text):
    assert units.format_value(value) == text


def test_only_scalars_are_listed():
    details = {"words": 1500, "tree": {"a": 1}, "scores": [1, 2], "limit": None, "model": "zoops"}
    assert units.format_scalars(details) == {"words": "1,500", "model": "zoops"}


@pytest.mark.parametrize(
    ("seconds", "text"),
    [(0.25, "0.25 s"), (2.5, "2.5 s"), (89, "89 s"), (120, "2 min"), (7200, "2 h"), (1e12, "3.17e+04 years")],
)
def test_durations(seconds, text):
    assert units.format_duration(seconds) == text


@pytest.mark.parametrize(
    ("log10", "text"),
    [(None, "-"), (-math.inf, "-"), (-1, "0.1"), (-2.5, "3.2e-3"), (-3.001, "1.0e-3"), (-5000, "1.0e-5000")],
)
def test_probabilities(log10, text):
    assert units.format_probability(log10) == text
