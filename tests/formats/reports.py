"""Small made-up runs to export."""

from dataclasses import replace

import numpy as np

from motiftui.model.alphabet import DNA
from motiftui.model.motif import Motif, Result, best_letters
from motiftui.model.results.report import RunReport, site_texts
from motiftui.model.sites import make_sites


def random_motif(seed, width=8, alphabet=DNA):
    rng = np.random.default_rng(seed)
    matrix = rng.dirichlet([0.3] * alphabet.size, width)
    return Motif(
        best_letters(matrix, alphabet), alphabet, matrix, rng.dirichlet([20] * alphabet.size), log10_evalue=-512.3
    )


def report_of(records, motifs, **changes):
    sequences = records.encoded()
    texts = [site_texts(sequences, motif.sites) for motif in motifs]
    report = RunReport(
        1, "a run", "meme", "a set", {"width": 8}, "A method.", "motiftui run meme set --width 8", "1.0", 0.5,
        Result(motifs), records.names, records.origins, texts, lengths=sequences.lengths,
    )  # fmt: skip
    return replace(report, **changes)


def with_random_sites(motif, records, seed, count):
    rng = np.random.default_rng(seed)
    chosen = rng.integers(len(records), size=count)
    starts = rng.integers(records.encoded().lengths[chosen] - motif.width + 1)
    strands = rng.choice([1, -1], count) if motif.alphabet.nucleic else 1
    return replace(motif, sites=make_sites(chosen, starts, starts + motif.width, strands, -rng.uniform(2, 9, count)))
