"""How often affinity reports a motif, or skill, where there is nothing to learn. An argument gives the seeds."""

import sys
from dataclasses import replace

import numpy as np

from motiftui.algorithms.affinity.account import Account
from motiftui.algorithms.search import search
from motiftui.datasets.groups.find import with_groups
from motiftui.runtime.context import Context
from tests.benchmarks.timing import print_row
from tests.nulls import DNA_NULLS, null_set


def fit_null(null, task, seed, count):
    """Related sequences have nearly one score, so a split that parted them would show skill."""
    sequences, rng = with_groups(null_set(null, seed, count, 60)), np.random.default_rng([seed, 1])
    if task == "control":
        return search("affinity", sequences, Context(sets={"control": null_set(null, seed + 1000, count, 60)}))
    scores = rng.normal(size=len(sequences))[sequences.groups] + rng.normal(0, 0.2, len(sequences))
    return search("affinity", replace(sequences, scores=np.exp(scores) if task == "skewed scores" else scores))


if __name__ == "__main__":
    seeds = range(int(sys.argv[1]) if sys.argv[1:] else 5)
    print_row("Task", "Runs", "With a motif", "With skill at p <= 0.01")
    for task in ("scores", "skewed scores", "control"):
        results = [fit_null(null, task, seed, 400) for null in DNA_NULLS for seed in seeds]
        skilled = sum(Account.from_details(result.details).log10_pvalue <= -2 for result in results)
        print_row(task, len(results), sum(bool(result.motifs) for result in results), skilled)
