"""Matching against JASPAR: speed beside memelite's Tomtom, agreement with it, and self-matches."""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from motiftui.algorithms.search import search
from motiftui.analyses.identify.run import identify
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.matrices import reverse_complement
from motiftui.stats.families import cluster
from motiftui.stats.similarity import align, most_similar
from tests.benchmarks.timing import print_row, timed
from tests.data import public_path, public_set


def fastest(repeats, function, *arguments, **keywords):
    return min(timed(function, *arguments, **keywords)[0] for _ in range(repeats))


def blurred(motifs):
    """Queries as a search would find them: 100 sites' worth of noise."""
    rng = np.random.default_rng(1)
    return [
        replace(each, name="", matrix=np.array([rng.dirichlet(100 * row + 0.5) for row in each.matrix]))
        for each in motifs
    ]


def speed():
    print_row("Load JASPAR CORE", timed(jaspar_core)[0])
    if not find_spec("memelite"):
        print("memelite is absent, so there is no peer")
    for group in ("vertebrates", None):
        database = jaspar_core(group)
        few = [next(motif for motif in database if motif.width == width) for width in (10, 12, 15)]
        for queries in (blurred(few), blurred(database[::5][:200])):
            row = [f"{len(queries)} against {len(database)}", fastest(3, identify, queries, database)]
            if find_spec("memelite"):
                from memelite import tomtom

                matrices = [[motif.matrix.T for motif in each] for each in (queries, database)]
                row.append(fastest(3, tomtom, *matrices, n_nearest=10, n_jobs=1))
                ours, theirs = identify(queries, database), tomtom(*matrices, n_nearest=10, n_jobs=1)
                same = [
                    mine[0].id == database[int(index)].id for mine, index in zip(ours, theirs[5][:, 0], strict=True)
                ]
                gaps = np.array([mine[0].log10_pvalue for mine in ours]) - np.log10(theirs[0][:, 0])
                row += [f"same best match: {sum(same)}", f"median gap in log10 p: {np.median(abs(gaps)):.2f}"]
            print_row(*row)
    motifs = blurred(jaspar_core())
    matrices = [motifs[index % len(motifs)].matrix for index in range(30_000)]
    print_row("Most similar of 30,000", fastest(2, most_similar, motifs[0].matrix, matrices))
    print_row("Cluster JASPAR CORE", fastest(2, cluster, jaspar_core()))


def self_matches():
    """Without its id, a matrix cannot be told from an identical one."""
    database = jaspar_core()
    for label, changes in (("with ids", {}), ("without", {"name": "", "details": {}})):
        for strand, turn in (("+", np.asarray), ("-", reverse_complement)):
            queries = [replace(motif, matrix=turn(motif.matrix), **changes) for motif in database]
            pairs = zip(database, identify(queries, database, most=1), strict=True)
            missed = [round(best.similarity, 6) for motif, [best] in pairs if best.id != motif.id]
            print_row(f"Self first, {label}, {strand}", f"{len(queries) - len(missed)} of {len(queries)}", missed)


def factors():
    """The best match of the first motif that each ChIP-seq set gives."""
    database = jaspar_core()
    by_id = {motif.id.split(".")[0]: motif for motif in database}
    for line in public_path("chipseq/expected.tsv").read_text().splitlines()[1:]:
        name, _, identifier = line.split()
        expected = by_id[identifier.split(".")[0]]
        motif = search("discover", public_set(f"chipseq/{name}.fa.gz"), motifs=1).motifs[0]
        [[best]] = identify([motif], database, most=1)
        similarity = align(motif.matrix, expected.matrix, True).similarity
        print_row(name, expected.family, similarity, best.name, best.family, best.convincing)


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed"]:
        {each.__name__: each for each in (speed, self_matches, factors)}[name]()
