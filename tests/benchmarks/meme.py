"""meme and em: `python -m tests.benchmarks.meme [classic] [peer] [scaling] [cold] [em] [gaps] [chipseq] [chance]`."""

import os
import shutil
import sys
import tempfile

import numpy as np

from motiftui.algorithms.search import search
from motiftui.formats.sequences.records import read_records
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet
from motiftui.scanning.windows import find_best_windows
from motiftui.stats.enrichment import optimize_thresholds
from motiftui.stats.nulls.shuffle import shuffle_sequences
from tests.answers import crp_sites_found, spans, two_blocks
from tests.benchmarks.discover import PEER_AUROC
from tests.benchmarks.timing import peak_megabytes, print_row, timed, timed_command
from tests.data import SAMPLES, public_path, public_set, random_strings, sample_set


def measure(algorithm, label, sequences, **values):
    seconds, result = timed(search, algorithm, sequences, threads=1, **values)
    motifs = "; ".join(f"{motif.consensus} ({len(motif.sites)})" for motif in result.motifs)
    print_row(algorithm, label, values, seconds, f"{peak_megabytes():.0f} MB", motifs)
    return result


def classic():
    records = read_records(public_path("classic/crp0.s"))
    first = measure("meme", "crp0.s", records.encoded()).motifs[0]
    print_row("True CRP sites, of 24", crp_sites_found(first, records))
    for name in ("lex0.s", "lipocalin.s", "Klf1.fa"):
        measure("meme", name, public_set(f"classic/{name}"))
    measure("meme", "Klf1.fa", public_set("classic/Klf1.fa"), motifs=1, width=10)
    measure("meme", "Klf1.fa", public_set("classic/Klf1.fa"), max_width=20)


def peer():
    if not shutil.which("meme"):
        print("MEME Suite's meme is not on PATH.")
        return
    for name, flags in (("crp0.s", "-nmotifs 3 -minw 6 -maxw 30"), ("Klf1.fa", "-nmotifs 1 -w 10")):
        command = ("meme", public_path(f"classic/{name}"), "-dna", "-revcomp", "-text", *flags.split())
        print_row("MEME Suite", name, flags, timed_command(*command)[0])


def scaling():
    peaks = public_set("large/FOXA1_all.fa.gz")
    for count in (5000, len(peaks)):
        measure("meme", f"{count:,} FOXA1 peaks", peaks.subset(np.arange(count)))


def cold():
    """A new process with an empty kernel cache, then with a full one."""
    script = (
        "import sys; from motiftui.algorithms.search import search;"
        "from motiftui.formats.sequences.records import read_records;"
        "search('meme', read_records(sys.argv[1]).encoded())"
    )
    with tempfile.TemporaryDirectory() as cache:
        environment = os.environ | {"MOTIFTUI_CACHE": cache}
        for label in ("cold", "warm"):
            print_row(label, timed_command(sys.executable, "-c", script, SAMPLES / "crp.fa", env=environment)[0])


def em():
    records = read_records(public_path("classic/crp0.s"))
    first = measure("em", "crp0.s", records.encoded(), width=22).motifs[0]
    print_row("True CRP sites, of 24", crp_sites_found(first, records))
    measure("em", "5,000 FOXA1 peaks", public_set("chipseq/FOXA1.fa.gz"))
    measure("em", "30 x 120", two_blocks(0)[0], min_gap=15, max_gap=19)


def gaps():
    """Two blocks of 6, 15 to 19 apart, with a tenth of their letters changed, in 20 instances of 30 x 120."""
    shares = []
    for sequences, truth in map(two_blocks, range(100, 120)):
        (motif,) = search("em", sequences, min_gap=15, max_gap=19).motifs
        shares.append(len(set(spans(motif)) & set(truth)) / len(truth))
    print_row("Sites placed exactly: mean; worst instance", np.mean(shares), min(shares))


def chipseq():
    """The first motif of the odd peaks, scored on the even ones against a dinucleotide shuffle."""
    aurocs = []
    for name, theirs in PEER_AUROC.items():
        peaks = public_set(f"chipseq/{name}.fa.gz")
        training, testing = (peaks.subset(np.arange(first, len(peaks), 2)) for first in (0, 1))
        weights = np.log2((search("meme", training).motifs[0].matrix + 0.002) / 0.252)
        scores = (
            find_best_windows(weights, each, True).score[None] for each in (testing, shuffle_sequences(testing, 1))
        )
        aurocs.append((optimize_thresholds(*scores).auroc[0], theirs))
        print_row(name, *aurocs[-1])
    print_row("Mean", *np.mean(aurocs, axis=0))


def chance():
    """The first motif's log10 E-value in random sequences, where it should seldom be below -1.3."""
    rich = [0.35, 0.15, 0.15, 0.35]
    for count, length, alphabet, frequencies, values in [
        (20, 100, DNA, None, {}),
        (20, 600, DNA, rich, {}),
        (200, 100, DNA, rich, {}),
        (300, 500, DNA, None, {}),
        (3000, 20, DNA, rich, {}),
        (4000, 100, DNA, None, {}),
        (600, 400, DNA, rich, {"width": 6}),
        (50, 500, DNA, None, {"model": "anr"}),
        (300, 60, DNA, None, {"model": "oops"}),
        (30, 200, PROTEIN, None, {}),
    ]:
        rows = (random_strings(seed, count, length, alphabet.letters, frequencies) for seed in range(6))
        results = (search("meme", SequenceSet.from_strings(each, alphabet), motifs=1, **values) for each in rows)
        print_row(f"{count} x {length}", alphabet.name, values, *(each.motifs[0].log10_evalue for each in results))


if __name__ == "__main__":
    search("meme", sample_set("crp.fa"), motifs=1)
    search("em", sample_set("lipocalin.fa"), max_gap=1)
    for part in sys.argv[1:] or ["classic", "peer", "scaling", "cold", "em", "gaps", "chipseq", "chance"]:
        globals()[part]()
