"""PROJECTION, WINNOWER, Weeder and speller on planted 20 x 600 sets, given strand, one thread.

Name the ones to run, or none for all. Weeder 1.4.2 is timed too where `weederTFBS.out` is on PATH and
WEEDER_FREQUENCIES names its FreqFiles folder.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from motiftui.algorithms.search import search
from motiftui.datasets.plant import plant
from tests.benchmarks.timing import print_row, timed, timed_command

FIRST_SEED = 1000
WARM_UP = {"width": 12, "mismatches": 2}


def instance(width, mismatches, number):
    return plant(width=width, mismatches=mismatches, sequences=20, length=600, seed=FIRST_SEED + number)


def series(name, width, mismatches, count, **values):
    """Prints how often the first motif is the planted one, and the times. Returns the median time."""
    values = {"width": width, "mismatches": mismatches, "strands": "given", "threads": 1} | values
    search(name, plant(width=12, mismatches=2, sequences=20, length=100).records.encoded(), **values | WARM_UP)
    times, solved = [], 0
    for number in range(count):
        planted = instance(width, mismatches, number)
        seconds, result = timed(search, name, planted.records.encoded(), **values)
        times.append(seconds)
        solved += [motif.consensus for motif in result.motifs[:1]] == [planted.consensus]
    label = f"{name} ({width},{mismatches}), {values['strands']}"
    print_row(label, f"{solved} of {count} solved", f"median {median(times):.3g} s", f"longest {max(times):.3g} s")
    return median(times)


def projection():
    for width, mismatches in (15, 4), (14, 4), (16, 5), (18, 6):
        series("projection", width, mismatches, 20)


def winnower():
    series("winnower", 15, 4, 10)
    series("winnower", 15, 4, 1, strands="both")


def speller():
    series("speller", 15, 4, 1)


def weeder():
    program, frequencies = shutil.which("weederTFBS.out"), os.environ.get("WEEDER_FREQUENCIES")
    for width, mismatches in (6, 1), (8, 2), (10, 3):
        ours = series("weeder", width, mismatches, 3)
        if not (program and frequencies):
            print("Weeder 1.4.2 is absent.")
            continue
        records = instance(width, mismatches, 0).records
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "FreqFiles").symlink_to(Path(frequencies).resolve())
            rows = zip(records.names, records.letters, strict=True)
            Path(folder, "set.fa").write_text("".join(f">{name}\n{letters.decode()}\n" for name, letters in rows))
            flags = "-f", "set.fa", "-O", "SC", "-R", 50, "-W", width, "-e", mismatches, "-T", 10
            theirs, _ = timed_command(program, *flags, cwd=folder)
        print_row(f"Weeder 1.4.2 ({width},{mismatches})", theirs, f"{theirs / ours:.1f}x ours")


if __name__ == "__main__":
    for benchmark in projection, winnower, speller, weeder:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
