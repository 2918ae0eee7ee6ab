"""discover on proteins: `python -m tests.benchmarks.proteins [slim] [families] [kinases] [mhc] [speed]`."""

import csv
import sys

import numpy as np

from motiftui.algorithms.discover.ranking import is_flagged, is_significant
from motiftui.algorithms.search import search
from motiftui.model.alphabet import PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.benchmarks.timing import print_row, timed
from tests.data import PUBLIC, public_set
from tests.protein_sets import centred_windows, clean, protein_set

SET_ASIDE = ("LIG_CtBP_PxDLS_1", "LIG_PCNA_PIPBox_1", "LIG_RB_LxCxE_1", "LIG_WW_1")


def slim():
    """A motif is the class if its sites overlap half of the true ones, and a third of its own are true."""
    with (PUBLIC / "slim/sites.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    print_row("Class", "Set aside", "Rank among unflagged", "Motif", "log10 E", "True sites found", "Domains")
    for name in sorted({row["class"] for row in rows}):
        proteins = public_set(f"slim/{name}.fa.gz")
        truth = [
            (row["protein"], int(row["start_1based"]) - 1, int(row["end"])) for row in rows if row["class"] == name
        ]
        motifs = search("discover", proteins).motifs
        unflagged, cells = [motif for motif in motifs if not is_flagged(motif)], ("none", "", "", "")
        for rank, motif in enumerate(unflagged, 1):
            sites = [(proteins.names[site["sequence"]], site["start"], site["end"]) for site in motif.sites]
            overlaps = np.array([[a[0] == b[0] and a[1] < b[2] and b[1] < a[2] for b in sites] for a in truth])
            if overlaps.any(axis=1).mean() >= 0.5 and overlaps.any(axis=0).mean() >= 1 / 3:
                cells = rank, motif.consensus, motif.log10_evalue, f"{overlaps.any(axis=1).sum()} of {len(truth)}"
                break
        print_row(name, name in SET_ASIDE, *cells, len(motifs) - len(unflagged))


def families():
    print_row("Family", "Motif", "Sites", "log10 E", "Flag")
    for name in ("lipocalin.s", "adh.s", "farntrans5.s"):
        for motif in filter(is_significant, search("discover", public_set(f"classic/{name}")).motifs):
            print_row(name, motif.consensus, len(motif.sites), motif.log10_evalue, motif.score.flag or "")


def pool(*names):
    """Each significant motif of the pooled sets, with the share of its sites that come from each."""
    sets = [public_set(f"peptides/{name}") for name in names]
    sources = np.repeat(np.arange(len(sets)), [len(each) for each in sets])
    pooled = SequenceSet.from_strings([each.text(index) for each in sets for index in range(len(each))], PROTEIN)
    print_row("Motif", "Sites", "log10 E", *names)
    for motif in filter(is_significant, search("discover", pooled).motifs):
        shares = np.bincount(sources[motif.sites["sequence"]], minlength=len(sets)) / len(motif.sites)
        print_row(motif.consensus, len(motif.sites), motif.log10_evalue, *shares)


def kinases():
    """ATM and motif-x's example were set aside."""
    pool("PRKACA.fa", "CDK1.fa", "CSNK2A1.fa")
    pool("PRKACA.fa", "CDK1.fa", "CSNK2A1.fa", "ATM.fa")
    context = Context(sets={"control": public_set("peptides/motifx_serine_background.fa.gz")})
    motifs = search("discover", public_set("peptides/motifx_CK2_foreground.fa.gz"), context).motifs
    print_row("CK2 against serine windows", *(motif.consensus for motif in filter(is_significant, motifs)))


def mhc():
    pool("PBMC_classI.fa.gz")
    pool("mouse_H2-Db.fa.gz", "mouse_H2-Kb.fa.gz")


def speed():
    cases = {
        "31 ELM proteins": public_set("slim/LIG_RB_LxCxE_1.fa.gz"),
        "adh.s": public_set("classic/adh.s"),
        "1,659 MHC peptides": public_set("peptides/PBMC_classI.fa.gz"),
        "50,000 windows": protein_set(centred_windows, 1, 50_000, "xxxSP", "RxxS", "xxxSDxE", at=4),
        "5,000 proteins": protein_set(clean, 1, 5000, "WxDCxM", share=0.03),
    }
    print_row("Set", "Seconds")
    for name, sequences in cases.items():
        search("discover", sequences.subset(np.arange(min(len(sequences), 300))))
        print_row(name, timed(lambda sequences=sequences: search("discover", sequences))[0])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (slim, families, kinases, mhc, speed)}
    for name in sys.argv[1:] or parts:
        parts[name]()
