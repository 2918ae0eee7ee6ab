"""`exact` beside qPMS9 on planted 20 x 600 instances, given strand.

    python -m tests.benchmarks.exact [--no-peer] [--threads N] [L,D[,QUORUM%] ...]

qPMS9 (github.com/mariusmni/qpms9, built without MPI) is taken from PATH as `qpms9`.
"""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from tests.benchmarks.timing import peak_megabytes, print_row, timed, timed_command

PROBLEMS = ["11,3", "13,4", "15,4", "15,5", "16,5", "17,6", "18,6", "19,7", "20,6", "24,8", "30,10", "15,4,50"]


def peer(records, width, mismatches, percent):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "planted.fa")
        path.write_text("".join(f">{number}\n{row.decode()}\n" for number, row in enumerate(records.letters)))
        seconds, output = timed_command("qpms9", path, "-l", width, "-d", mismatches, "-q", percent)
    return seconds, set(re.findall(rf"^[ACGT]{{{width}}}$", output, re.MULTILINE))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("problems", nargs="*", default=PROBLEMS)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    with_peer = shutil.which("qpms9") and not options.no_peer
    if not with_peer:
        print("qPMS9 is absent or was not asked for.")
    small = plant(width=10, mismatches=1, sequences=8, length=50).records.encoded()
    for strategy in ("blocks", "tuples", "prefixes"):
        search("exact", small, strategy=strategy)  # compiles or loads the kernels

    print_row("(l,d)", "Quorum", "Strategy", "Motifs", "Planted found", "Seconds", "qPMS9", "Ratio", "Same list")
    for problem in options.problems:
        width, mismatches, percent = [*map(int, problem.split(",")), 100][:3]
        values = {"width": width, "mismatches": mismatches, "quorum": f"{percent}%", "strands": "given"}
        planted = plant(sequences=20, length=600, seed=width * mismatches, **values)
        seconds, result = timed(search, "exact", planted.records.encoded(), motifs=0, threads=options.threads, **values)
        words = {motif.consensus for motif in result.motifs}
        row = [f"({width},{mismatches})", values["quorum"], result.details["strategy"], len(words)]
        row += [planted.consensus in words, seconds]
        if with_peer:
            peer_seconds, peer_words = peer(planted.records, width, mismatches, percent)
            row += [peer_seconds, peer_seconds / seconds, peer_words == words]
        print_row(*row)
    print(f"Peak memory: {peak_megabytes():.0f} MB")


if __name__ == "__main__":
    main()
