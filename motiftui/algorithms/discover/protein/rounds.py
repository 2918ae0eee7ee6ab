"""What a search in proteins or peptides is asked for, and how long it goes on."""

from dataclasses import dataclass

import numpy as np

from motiftui.algorithms.discover.mixtures.columns import ColumnPrior
from motiftui.algorithms.discover.protein.linear import LinearSearch
from motiftui.algorithms.discover.protein.motifs import Finding
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.stats.significance import LOG10_SIGNIFICANT

_SPARE_ROUNDS = 8  # for domains and simple repeats, which are masked but do not count
_MAX_GUESSES, _MAX_GUESS_LOG10_EVALUE = 3, 1
_USUAL_ROUNDS = 2.5  # for the progress bar


@dataclass(frozen=True)
class Task:
    control: SequenceSet | None
    prior: ColumnPrior
    widths: range
    wanted: int
    rng: np.random.Generator
    context: Context


def find_in_rounds(search: LinearSearch, task: Task) -> list[Finding]:
    """The significant findings, and after them a few guesses."""
    findings: list[Finding] = []
    done = 0.1
    for _ in range(task.wanted + _SPARE_ROUNDS):
        task.context.report.progress(done, f"motif {len(findings) + 1}")
        done += (0.9 - done) / _USUAL_ROUNDS
        finding = search.find_next(task.rng)
        if finding is None or finding.log10_evalue >= _MAX_GUESS_LOG10_EVALUE:
            break
        if search.is_simple_repeat(finding):
            task.context.report.log(f"{finding.motif.consensus} is a simple repeat.")
            search.mask(finding)
            continue
        task.context.report.log(f"{finding.motif.consensus} has log10 E = {finding.log10_evalue:.1f}.")
        task.context.report.progress(done, score=-finding.log10_evalue * np.log(10), best=finding.motif.matrix)
        findings.append(finding)
        guesses = sum(each.log10_evalue >= LOG10_SIGNIFICANT for each in findings)
        if guesses == _MAX_GUESSES or sum(not each.is_domain for each in findings) == task.wanted:
            break
        search.mask(finding)
    return findings
