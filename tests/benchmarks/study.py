"""study on real data and on nulls: `python -m tests.benchmarks.study PART`.

PART is peaks, twelve, conditions, nulls or speed. Speed is of the whole command, report included, on two cores.
"""

import gzip
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from motiftui import api
from motiftui.formats.motifs.readers import read_motifs
from motiftui.formats.text import name_after_file
from motiftui.stats.comparison.similarity import align
from tests.benchmarks.timing import print_row, timed, timed_command
from tests.data import public_path, public_set
from tests.nulls import DNA_NULLS


def study(*sets, **options):
    with tempfile.TemporaryDirectory() as folder:
        return api.analyse("study", *sets, project=Path(folder, "p.db"), **options).result


def peaks():
    """The lead of CTCF and PU.1 peaks on chromosome 20, and the composite in POU5F1's."""
    genome = public_path("human/hg19.chr20.fa.gz")
    print_row("set", "lead", "verdict", "log10 central E", "spacings")
    for file, options in (
        ("human/CTCF.Dnd41.narrowPeak.gz", {"genome": genome}),
        ("human/PU1.bed.gz", {"genome": genome}),
        ("chipseq/POU5F1.fa.gz", {}),
    ):
        [found] = study(public_path(file), **options).sets
        lead = found.families[0]
        pairs = [f"{pair.first.name} and {pair.second.name}, gap {pair.spacing.gaps[0].gap}" for pair in found.pairs]
        print_row(found.name, lead.name, lead.verdict, round(lead.centrality.log10_evalue), "; ".join(pairs))


def twelve():
    """One study of all the ChIP-seq sets: each one's lead, and its top row against the others."""
    paths = sorted(public_path("chipseq").glob("*.fa.gz"))
    known = {motif.id: motif for motif in read_motifs(public_path("chipseq/expected.jaspar"))}
    lines = [line.split("\t") for line in public_path("chipseq/expected.tsv").read_text().splitlines()[1:]]
    own = {name: known[id].matrix for name, _, id in lines}
    seconds, result = timed(study, *paths)
    print_row("set", "lead", "verdict", "similarity to its own", "top row", "similarity to its own")
    for number, (path, found) in enumerate(zip(paths, result.sets, strict=True)):
        top = result.across.motifs[next(row for row in result.across.rows if row.set == number).index]
        lead, matrix = found.families[0], own[name_after_file(path)]
        similarities = [align(matrix, motif.matrix, True).similarity for motif in (lead.motif, top.motif)]
        print_row(found.name, lead.name, lead.verdict, similarities[0], top.name, similarities[1])
    print_row("seconds", seconds)
    return result


def conditions():
    """Heart against limb; and random halves of one set, which nothing should tell apart."""
    sequences = public_set("chipseq/POU5F1.fa.gz")
    texts = np.array(
        [
            sequences[index].tobytes().translate(sequences.alphabet.decoding()).decode()
            for index in range(len(sequences))
        ]
    )
    halves = [list(half) for half in np.array_split(np.random.default_rng(1).permutation(texts), 2)]
    print_row("set", "differential", "enriched against the other")
    for result in study(*sorted(public_path("enhancers").glob("*.fa.gz"))), study(*halves):
        for number, found in enumerate(result.sets):
            differential = [family.name for family in found.families if family.verdict == "differential"]
            rows = [row.name for row in result.across.lead_families() if row.set == number]
            print_row(found.name, "; ".join(differential), "; ".join(rows[:3]))


def nulls(seeds=2):
    """Studies of 200 sequences of 100 letters in which nothing is planted."""
    print_row("null", "studies", "with a finding")
    for generator in DNA_NULLS:
        results = [study(generator(np.random.default_rng(seed), 200, 100)) for seed in range(int(seeds))]
        found = [
            f"{family.name} ({family.log10_evalue:.1f})" for each in results for family in each.sets[0].findings[:1]
        ]
        print_row(generator.__name__, len(results), len(found), *found)


def speed():
    """5,000 peaks; and the same with a score for each, which adds a binding model."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    with tempfile.TemporaryDirectory() as folder:
        peaks, scored = public_path("chipseq/FOXA1.fa.gz"), Path(folder, "scored.tsv")
        with gzip.open(peaks, "rt") as handle:
            rows = ["".join(record.splitlines()[1:]) for record in handle.read().split(">")[1:]]
        scored.write_text("sequence\tscore\n" + "".join(f"{row}\t{-rank}\n" for rank, row in enumerate(rows)))
        for file in (peaks, scored):
            command = ("motiftui", "study", file, "--output", Path(folder, "out"), "--project", Path(folder, "p.db"))
            seconds = [timed_command(*command)[0] for _ in range(3)]
            print_row(file.name, "first", seconds[0], "then", min(seconds[1:]))


if __name__ == "__main__":
    parts = {"peaks": peaks, "twelve": twelve, "conditions": conditions, "nulls": nulls, "speed": speed}
    parts[sys.argv[1]](*sys.argv[2:])
