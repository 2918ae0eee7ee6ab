"""What every algorithm's declaration must keep to."""

from collections import defaultdict

import pytest

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.workers.slurm.options import SlurmOptions

LAUNCH_FLAGS = {"algorithm", "set", "name", "on", "detach", "vary", "dry_run", "project", "json", "ascii", "help"}


@pytest.mark.parametrize("name", NAMES)
def test_defaults_pass_their_own_checks_and_no_flag_is_taken(name):
    spec = spec_of(name)
    assert spec.parse(spec().values()) == spec()
    assert not spec().values().keys() & (LAUNCH_FLAGS | SlurmOptions().values().keys())
    assert len(spec.summary) <= 70


def test_a_flag_takes_a_value_everywhere_or_nowhere():
    """`sweep` and `rerun` parse the flags of several algorithms at once."""
    switches = defaultdict(set)
    for parameter in (each for name in NAMES for each in spec_of(name).parameters()):
        switches[parameter.name].add(parameter.kind is bool)
    assert [name for name, kinds in switches.items() if len(kinds) > 1] == []


def test_a_methods_text_names_only_the_search_that_ran():
    anneal, median = spec_of("anneal"), spec_of("median")
    assert "word" not in anneal.describe_search({}, {})
    assert "tabu search" in anneal.describe_search({"found as a word": True}, {})
    assert "zero or one" in anneal.describe_search({"refitted under zoops": True}, {})
    assert "total" not in median.describe_search({}, {"objective": "greatest"})
    assert "MEME algorithm" not in spec_of("metameme").describe_search({}, {"run": "3"})
