"""Files as people save them, and as they get damaged."""

import gzip

import numpy as np

from motiftui.formats.intervals.bed import read_intervals
from motiftui.formats.intervals.peaks import cut_peaks
from motiftui.formats.sequences.genome import open_genome
from motiftui.model.errors import InputError

WAYS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "no last newline": lambda text: text.rstrip("\n").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "trailing blanks": lambda text: text.replace("\n", " \t\n").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


def saved(folder, text, way="clean", name="file"):
    (folder / name).write_bytes(WAYS[way](text))
    return folder / name


def survivors(parse, text, seed, count=300):
    """What the parser makes of randomly damaged copies. It may refuse one, but only with an InputError."""
    rng = np.random.default_rng(seed)
    scraps = [*'\n\t ,;">#-.=[]0e²é', "", "", "nan", "inf", "1e999", "-1", "\n\n", "//"]
    for _ in range(count):
        damaged = text
        for _ in range(rng.integers(1, 4)):
            start = rng.integers(len(damaged) + 1)
            damaged = damaged[:start] + rng.choice(scraps) + damaged[start + rng.choice([0, 1, 1, 5, 60]) :]
        try:
            yield parse(damaged)
        except InputError:
            continue


def read_peaks(path, genome, **options):
    """With no default control."""
    return cut_peaks(read_intervals(path), path, open_genome(genome), **options)
