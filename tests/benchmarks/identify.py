"""Matching against JASPAR: speed beside memelite's Tomtom, agreement with it, and self-matches."""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np

from motiftui.algorithms.search import search
from motiftui.analyses.identify.run import find_matches, identify
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.readers import read_motifs
from motiftui.model.matrices import reverse_complement
from motiftui.model.names.factors import factor_name, family_name
from motiftui.runtime.context import Context
from motiftui.stats.comparison.families import cluster
from motiftui.stats.comparison.naming import name_matches
from motiftui.stats.comparison.similarity import align, most_similar
from tests.benchmarks.timing import print_row, timed
from tests.data import public_path, public_set
from tests.null_motifs import NULL_MOTIFS, null_motifs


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
                    mine.matches[0].id == database[int(index)].id
                    for mine, index in zip(ours, theirs[5][:, 0], strict=True)
                ]
                gaps = np.array([mine.matches[0].log10_pvalue for mine in ours]) - np.log10(theirs[0][:, 0])
                row += [f"same best match: {sum(same)}", f"median gap in log10 p: {np.median(abs(gaps)):.2f}"]
            print_row(*row)
    motifs = blurred(jaspar_core())
    matrices = [motifs[index % len(motifs)].matrix for index in range(30_000)]
    print_row("Most similar of 30,000", fastest(2, most_similar, motifs[0].matrix, matrices))
    print_row("Cluster JASPAR CORE", fastest(2, cluster, jaspar_core()))


def self_matches():
    """Without its id, a matrix cannot be told from an identical one."""
    database = jaspar_core()
    for label, changes in (("with ids", {}), ("without", {"name": "", "id": ""})):
        for strand, turn in (("+", np.asarray), ("-", reverse_complement)):
            queries = [replace(motif, matrix=turn(motif.matrix), **changes) for motif in database]
            pairs = zip(database, identify(queries, database, most=1), strict=True)
            missed = [round(each.matches[0].similarity, 4) for motif, each in pairs if each.matches[0].id != motif.id]
            print_row(
                f"Self first, {label}, {strand}",
                f"{len(queries) - len(missed)} of {len(queries)}",
                min(missed, default=1),
            )


def factors():
    """Of each ChIP-seq set's first three motifs, the name of the one most like its factor's."""
    database = jaspar_core()
    by_id = {motif.id.split(".")[0]: motif for motif in database}
    for line in public_path("chipseq/expected.tsv").read_text().splitlines()[1:]:
        name, _, identifier = line.split()
        expected = by_id[identifier.split(".")[0]]
        motifs = search("discover", public_set(f"chipseq/{name}.fa.gz"), motifs=3).motifs
        similarities = [align(motif.matrix, expected.matrix, True).similarity for motif in motifs]
        best = int(np.argmax(similarities))
        found = identify(motifs, database, most=1)[best]
        label = found.naming.label if found.naming else "no name"
        print_row(name, expected.family, f"motif {best + 1}", similarities[best], label, found.matches[0].log10_evalue)


def nulls():
    """How often a motif that no factor has gets a name, alone in its run, and how often an E-value under 0.01."""
    groups = (None, "vertebrates", "plants", "insects", "fungi", "nematodes")
    print_row("Kind", "Named, %", *(f"With a genome of {group}, %" for group in groups[1:]), "E < 0.01, %")
    for generator in NULL_MOTIFS:
        found = find_matches(null_motifs(generator, 2026, 2000), jaspar_core(), Context(), 1)
        named = [100 * np.mean([name_matches([each], group) != [None] for each in found]) for group in groups]
        print_row(generator.__name__, *named, 100 * np.mean([each[0].log10_evalue < -2 for each in found]))


def hocomoco():
    """Power: every other HOCOMOCO motif whose factor JASPAR also has. The rest were used to choose the limits."""
    database = jaspar_core()
    families = {motif.name.upper(): family_name(motif.family) for motif in jaspar_core("vertebrates")}
    motifs = read_motifs(public_path("libraries/HOCOMOCO_2023-09.transfac.gz"))[1::2]
    motifs = [motif for motif in motifs if factor_name(motif.name) in families]
    named = right = 0
    for motif, found in zip(motifs, identify(motifs, database), strict=True):
        if naming := found.naming:
            factor = factor_name(motif.name)
            named += 1
            right += factor in ",".join(naming.factors).upper() or "" != naming.family == families[factor]
    print_row(f"{len(motifs)} motifs", f"{named} named", f"{right} with their own factor or its family")


if __name__ == "__main__":
    for name in sys.argv[1:] or ["speed"]:
        {each.__name__: each for each in (speed, self_matches, factors, nulls, hocomoco)}[name]()
