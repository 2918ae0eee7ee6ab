"""Sets that differ from their controls, or along their length, only in dull ways; and motifs planted in them.

A generator takes a random generator and a number of sequences, and gives strings.
"""

from functools import cache, partial

import numpy as np

from motiftui.formats.sequences.records import read_records
from motiftui.model.sequences import SequenceSet
from tests import nulls
from tests.data import public_path

WORD, PARTNER = "GATTACAGGC", "CCTAGTCATG"
LENGTH = 150


def markov(rng, count, length=LENGTH, gc=0.5, cpg=1.0, runs=1.0):
    """`gc`, `cpg` and `runs` broadcast to (count, length). The last two multiply the odds of CG, and of AA and TT."""
    gc, cpg, runs = (np.broadcast_to(each, (count, length)) for each in (gc, cpg, runs))
    codes = np.zeros((count, length), np.uint8)
    last = rng.integers(4, size=count)
    for place in range(length):
        odds = np.stack([1 - gc[:, place], gc[:, place], gc[:, place], 1 - gc[:, place]], axis=1)
        odds[:, 2] *= np.where(last == 1, cpg[:, place], 1)
        for letter in (0, 3):
            odds[:, letter] *= np.where(last == letter, runs[:, place], 1)
        bounds = odds.cumsum(axis=1)
        last = codes[:, place] = (rng.random((count, 1)) * bounds[:, 3:] > bounds).sum(axis=1)
    return [row.tobytes().decode() for row in np.frombuffer(b"ACGT", np.uint8)[codes]]


def varied_gc(rng, count, mean):
    return markov(rng, count, gc=rng.normal(mean, 0.07, (count, 1)).clip(0.2, 0.8))


def varied_lengths(rng, count, typical, gc=0.5):
    lengths = rng.lognormal(np.log(typical), 0.5, count).clip(30, 600).astype(int)
    return [nulls.random_dna(rng, length, gc) for length in lengths]


def from_nulls(generator):
    return lambda rng, count: generator(rng, count, LENGTH)


def along(flank, centre, reach=LENGTH // 6):
    return np.where(abs(np.arange(LENGTH) - LENGTH // 2) < reach, centre, flank)


def some_islands(rng, count):
    """A third of the sequences have a CpG island in the middle."""
    island = rng.random((count, 1)) < 1 / 3
    return markov(rng, count, gc=np.where(island, along(0.4, 0.68), 0.4), cpg=np.where(island, along(0.2, 0.9), 0.2))


def short_and_rich(rng, count):
    """Short GC-rich sequences among long AT-rich ones that have a slight hump."""
    return markov(rng, count // 2, 60, 0.62) + markov(rng, count // 2, gc=along(0.38, 0.43))


@cache
def load_genome(name):
    return read_records(public_path(name)).letters[0].upper()


def genomic(rng, count, name, length=LENGTH, richer=0.0):
    """Random windows without N. `richer` is the gain in a window's log-odds of being taken, for 10% more GC."""
    genome = load_genome(name)
    windows = [genome[start : start + length] for start in rng.integers(len(genome) - length, size=12 * count)]
    windows = [window for window in windows if b"N" not in window]
    gc = np.array([window.count(b"G") + window.count(b"C") for window in windows]) / length
    chances = 1 / (1 + np.exp(-richer * (gc - 0.5) * 10))
    return [windows[index].decode() for index in rng.choice(len(windows), count, False, chances / chances.sum())]


human = partial(genomic, name="human/hg19.chr20.fa.gz")
bacterial = partial(genomic, name="genome/ecoli_K12.fa.gz")

# Sets that stand alone
SINGLE = {generator.__name__: from_nulls(generator) for generator in nulls.DNA_NULLS}
POSITIONAL = {
    "steep GC hump": partial(markov, gc=along(0.35, 0.65)),
    "slight GC hump": partial(markov, gc=along(0.44, 0.47)),
    "narrow AT hump": partial(markov, gc=along(0.55, 0.35, 12)),
    "smooth GC hump": partial(markov, gc=0.4 + 0.15 * np.exp(-(np.linspace(-3, 3, LENGTH) ** 2))),
    "CpG hump": partial(markov, cpg=along(0.2, 1.0)),
    "GC slope, central runs": partial(markov, gc=np.linspace(0.35, 0.6, LENGTH), runs=along(1.0, 1.6)),
    "some islands": some_islands,
    "short and GC-rich": short_and_rich,
}
GENOMIC = {"human windows": human, "E. coli windows": bacterial}

# Targets and their controls
PAIRED = {
    "alike": (markov, markov),
    "longer": (partial(markov, length=200), partial(markov, length=100)),
    "shorter": (partial(markov, length=100), partial(markov, length=250)),
    "mixed lengths": (partial(varied_lengths, typical=160), partial(varied_lengths, typical=120)),
    "mixed lengths and GC": (
        partial(varied_lengths, typical=200, gc=0.48),
        partial(varied_lengths, typical=90, gc=0.42),
    ),
    "masked controls": (markov, from_nulls(nulls.masked)),
    "masked targets": (from_nulls(nulls.masked), markov),
    "GC 44 and 41": (partial(markov, gc=0.44), partial(markov, gc=0.41)),
    "GC 50 and 40": (markov, partial(markov, gc=0.4)),
    "GC 35 and 65": (partial(markov, gc=0.35), partial(markov, gc=0.65)),
    "varied GC": (partial(varied_gc, mean=0.55), partial(varied_gc, mean=0.42)),
    "wider GC": (partial(varied_gc, mean=0.5), markov),
    "CpG": (partial(markov, cpg=0.8), partial(markov, cpg=0.25)),
    "runs": (partial(markov, runs=1.5), markov),
    "copies in both": (from_nulls(nulls.overlaps), from_nulls(nulls.near_copies)),
}
GENOMIC_PAIRED = {
    "human": (human, human),
    "human, larger control": (human, lambda rng, count: human(rng, 4 * count)),
    "human, richer": (partial(human, richer=2.0), partial(human, richer=-1.0)),
    "human, longer": (partial(human, length=300), human),
    "human, shorter": (human, partial(human, length=400)),
    "E. coli, richer": (partial(bacterial, richer=2.0), partial(bacterial, richer=-2.0)),
}


def draw(generator, rng, count, word="", share=0.0, spread=None):
    """With `word` in a share of the sequences: anywhere, or within `spread` of the centre. A "." keeps its letter."""
    texts = generator(rng, count)
    for index in np.flatnonzero(rng.random(len(texts)) < share):
        room = len(texts[index]) - len(word)
        at = rng.integers(room + 1) if spread is None else (room // 2 + rng.integers(-spread, spread + 1))
        site = "".join(old if new == "." else new for old, new in zip(texts[index][at:], word, strict=False))
        texts[index] = nulls.overwrite(rng, texts[index], site, at)
    return SequenceSet.from_strings(texts)
