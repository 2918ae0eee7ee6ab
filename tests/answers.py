"""Known answers, and what every profile method's result must satisfy."""

import json

import numpy as np

from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Reporter
from motiftui.scanning.scan import find_sites
from tests.data import random_strings


class Recorder(Reporter):
    def __init__(self):
        self.fractions, self.matrices, self.kept = [], [], []

    def progress(self, fraction, stage="", *, score=None, best=None):
        self.fractions.append(fraction)
        self.matrices += [] if best is None else [best]

    def found(self, motifs):
        self.kept.append(motifs)


def spans(motif):
    return motif.sites[["sequence", "start", "end"]].tolist()


def crp_sites_found(motif, records):
    """How many true sites, whose 1-based starts are in the headers, are overlapped by half."""
    truth = [(index, int(start) - 1) for index, line in enumerate(records.descriptions) for start in line.split()]
    return sum(
        any(owner == index and min(end, true + 22) - max(start, true) >= 11 for owner, start, end in spans(motif))
        for index, true in truth
    )


def two_blocks(seed, count=30, length=120, blocks=("TTGACA", "TATAAT"), noise=0.1):
    """A set with the blocks 15 to 19 letters apart in each sequence, and the spans of those sites."""
    rng, rows, truth = np.random.default_rng(seed), [], []
    for index, row in enumerate(random_strings(seed + 1000, count, length)):
        first, second = (
            "".join(rng.choice([*"ACGT".replace(letter, "")]) if rng.random() < noise else letter for letter in block)
            for block in blocks
        )
        site = first + row[: rng.integers(15, 20)] + second
        start = int(rng.integers(length - len(site) + 1))
        rows.append(row[::-1][:start] + site + row[::-1][start + len(site) :])
        truth.append((index, start, start + len(site)))
    return SequenceSet.from_strings(rows), truth


def assert_sound(result, sequences):
    for motif in result.motifs:
        json.dumps([motif.details, motif.log10_evalue, motif.sites["log10_pvalue"].tolist()], allow_nan=False)
        assert np.allclose(motif.matrix.sum(axis=1), 1)
        assert len(find_sites(motif, sequences)) == len(motif.sites) > 0
        for index, start, end in spans(motif):
            assert 0 <= start < end <= sequences.lengths[index]
            assert sequences.alphabet.unknown not in sequences[index][start:end]
