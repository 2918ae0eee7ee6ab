"""Simulated ChIP-seq data. `python -m tests.samples` writes sample_data/peaks.fa."""

import numpy as np

from motiftui.model.alphabet import DNA, IUPAC
from tests.data import SAMPLES, random_strings

CENTRAL, PARTNER, GAP = "RRTGASTCAYM", "WGATAAGR", 6


def site(consensus, rng, noise=0.05):
    return "".join(rng.choice(list(IUPAC[code] if rng.random() > noise else "ACGT")) for code in consensus)


def peaks(count=1000, length=100, seed=1):
    """Two in three hold CENTRAL near the middle, and a third of those hold PARTNER too, GAP letters downstream."""
    rng, rows = np.random.default_rng(seed), []
    for row in random_strings(seed, count, length, frequencies=(0.28, 0.22, 0.22, 0.28)):
        if rng.random() < 2 / 3:
            start = int(np.clip(rng.normal((length - len(CENTRAL)) / 2, 8), 0, length - 25))
            letters = site(CENTRAL, rng)
            if rng.random() < 1 / 3:
                letters += site("N" * GAP + PARTNER, rng)
            row = row[:start] + letters + row[start + len(letters) :]
        rows.append(DNA.reverse_complement(row) if rng.random() < 0.5 else row)
    return rows


def peaks_fasta():
    return "".join(f">peak_{number} simulated\n{row}\n" for number, row in enumerate(peaks(), 1))


def genome_with_peaks(consensus, count=200, spacing=1000, seed=1):
    """A chromosome, and BED4 lines of peaks that each hold a site."""
    rng = np.random.default_rng(seed)
    letters, lines = list(random_strings(seed, 1, count * spacing)[0]), []
    for number in range(count):
        middle, reach = number * spacing + spacing // 2, int(rng.integers(150, 300))
        start, word = middle + int(rng.integers(-30, 30)), site(consensus, rng)
        letters[start : start + len(word)] = DNA.reverse_complement(word) if number % 2 else word
        lines.append(f"chromosome\t{middle - reach}\t{middle + reach}\tpeak_{number}\n")
    return "".join(letters), lines


if __name__ == "__main__":
    (SAMPLES / "peaks.fa").write_text(peaks_fasta())
