"""A simulated genome and experiments on it. `python -m tests.toy_genome` writes sample_data/toy/.

The genome is a row of equal loci. Each has a gene with its promoter, and after it room for four peaks.
"""

import gzip

import numpy as np

from motiftui.model.alphabet import DNA
from tests.data import SAMPLES, random_strings
from tests.samples import site

FOLDER = SAMPLES / "toy"
CHROMOSOMES, LOCI, LOCUS = ("chr1", "chr2"), 200, 2000  # loci on each chromosome, and letters in each
GENE, PEAK = 1200, 200  # letters of a gene with its promoter, and of a peak
START, CODING, UTR = 500, 600, 900  # where transcription, the coding sequence and the 3' UTR start, in a gene

GATA, E_BOX, KLF, GAP = "SAGATAAGR", "RCAGCTGC", "DGGGYGKGGC", 5
CTCF = "CCASYAGRKGGCRS"
TISSUES = {
    "blood": ("AAAGAGGAAGTG", "YTGTGGTTW"),  # PU.1, RUNX
    "brain": ("GTTGCCATGGCAAC", "RRACAATGGV"),  # RFX, SOX
    "liver": ("RGGKCAAAGTCCA", "RTTGCRYAAY"),  # HNF4, C/EBP
    "muscle": ("KCTAWAAATAGM", "RCATTCCWG"),  # MEF2, TEAD
}
HEAT_SHOCK, PUMILIO = "TTCYRGAANNTTCY", "TGTAHATA"
ACTIVATOR, REPRESSOR = "RTGACGTCAY", "RCAGGTGY"


class Genome:
    def __init__(self, rng):
        self.rng = rng
        rows = random_strings(1, len(CHROMOSOMES), LOCI * LOCUS, frequencies=(0.28, 0.22, 0.22, 0.28))
        self.letters = {name: list(row) for name, row in zip(CHROMOSOMES, rows, strict=True)}
        loci = [(name, start) for name in CHROMOSOMES for start in range(0, LOCI * LOCUS, LOCUS)]
        self.genes = {f"gene{number}": (*locus, rng.choice(["+", "-"])) for number, locus in enumerate(loci, 1)}
        peaks = [(name, start + offset) for name, start in loci for offset in range(GENE, LOCUS, PEAK)]
        self.free_peaks = [peaks[index] for index in rng.permutation(len(peaks))]

    def take_peaks(self, count):
        return sorted(self.free_peaks.pop() for _ in range(count))

    def choose_genes(self, count):
        names = list(self.genes)
        return [names[index] for index in sorted(self.rng.choice(len(names), count, replace=False))]

    def plant(self, chromosome, start, consensus, strand=None):
        word = site(consensus, self.rng)
        if (strand or self.rng.choice(["+", "-"])) == "-":
            word = DNA.reverse_complement(word)
        self.letters[chromosome][start : start + len(word)] = word

    def locate(self, gene, first, last):
        """The chromosome, start and end of part of a gene, which is counted along the gene's own strand."""
        chromosome, start, strand = self.genes[gene]
        if strand == "-":
            first, last = GENE - last, GENE - first
        return chromosome, start + first, start + last

    def fasta(self):
        lines = []
        for name, letters in self.letters.items():
            lines += [f">{name}", *("".join(letters[start : start + 80]) for start in range(0, len(letters), 80))]
        return lines


def join(*cells):
    return "\t".join(map(str, cells))


def simulate_chip(genome, rng):
    """narrowPeak lines, and where each lone GATA site's middle is. Peaks with a GATA site have more signal."""
    lines, middles = [], []
    for number, (chromosome, start) in enumerate(genome.take_peaks(600), 1):
        summit, signal = int(rng.integers(80, 120)), rng.lognormal(1.5, 0.5)
        if rng.random() < 0.35:
            genome.plant(chromosome, start + summit + int(rng.integers(-50, 40)), KLF)
        if rng.random() < 0.7:
            consensus = E_BOX + "N" * GAP + GATA if rng.random() < 0.35 else GATA
            middle = start + summit + int(rng.normal(0, 7))
            genome.plant(chromosome, middle - len(consensus) // 2, consensus)
            signal *= 1.6
            if consensus == GATA:
                middles.append((chromosome, middle))
        lines.append(join(chromosome, start, start + PEAK, f"peak_{number}", 0, ".", f"{signal:.2f}", -1, -1, summit))
    return lines, middles


def simulate_tissue(genome, rng, motifs):
    lines = []
    for chromosome, start in genome.take_peaks(250):
        for consensus, share in zip((CTCF, *motifs), (0.15, 0.45, 0.3), strict=True):
            if rng.random() < share:
                genome.plant(chromosome, start + int(rng.integers(20, PEAK - 35)), consensus)
        lines.append(join(chromosome, start, start + PEAK))
    return lines


def annotate(genome):
    lines = []
    for gene, (_, _, strand) in genome.genes.items():
        names = f'gene_id "{gene}"; transcript_id "{gene}.1";'
        for feature, first, last in (("transcript", START, GENE), ("exon", START, GENE), ("CDS", CODING, UTR)):
            chromosome, start, end = genome.locate(gene, first, last)
            frame = 0 if feature == "CDS" else "."
            lines.append(join(chromosome, "simulated", feature, start + 1, end, ".", strand, frame, names))
    return lines


def simulate_gene_list(genome, rng):
    genes = genome.choose_genes(60)
    for gene in genes:
        if rng.random() < 0.7:
            first = START - int(rng.integers(50, 250))
            chromosome, start, _ = genome.locate(gene, first, first + len(HEAT_SHOCK))
            genome.plant(chromosome, start, HEAT_SHOCK)
    return genes


def simulate_clip(genome, rng):
    """BED6 lines of crosslinked bases in 3' UTRs."""
    lines = []
    for number, gene in enumerate(genome.choose_genes(350), 1):
        crosslink = int(rng.integers(UTR + 50, GENE - 50))
        strand = genome.genes[gene][2]
        if rng.random() < 0.65:
            first = crosslink + int(rng.normal(-4, 3))
            chromosome, start, _ = genome.locate(gene, first, first + len(PUMILIO))
            genome.plant(chromosome, start, PUMILIO, strand)
        place = genome.locate(gene, crosslink, crosslink + 1)
        lines.append(join(*place, f"site_{number}", rng.integers(5, 100), strand))
    return lines


def simulate_reporter_assay(rng):
    lines = [join("id", "sequence", "activity")]
    for number, row in enumerate(random_strings(2, 1500, 50), 1):
        activity = rng.normal(0, 0.5)
        for consensus, effect in ((ACTIVATOR, 2.0), (REPRESSOR, -1.2)):
            if rng.random() < 0.3:
                word, start = site(consensus, rng), int(rng.integers(0, 40))
                row = (
                    row[:start]
                    + (word if rng.random() < 0.5 else DNA.reverse_complement(word))
                    + row[start + len(word) :]
                )
                activity += effect
        lines.append(join(f"oligo_{number}", row, f"{activity:.2f}"))
    return lines


def simulate_variants(genome, rng, gata_sites):
    """SNVs: eight in GATA sites, and the rest anywhere."""
    places = [gata_sites[index] for index in rng.choice(len(gata_sites), 8, replace=False)]
    places += [(str(rng.choice(CHROMOSOMES)), int(rng.integers(LOCI * LOCUS))) for _ in range(92)]
    lines = ["##fileformat=VCFv4.2", *(f"##contig=<ID={name},length={LOCI * LOCUS}>" for name in CHROMOSOMES)]
    lines.append(join("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO"))
    for number, (chromosome, position) in enumerate(sorted(places), 1):
        ref = genome.letters[chromosome][position]
        alt = rng.choice([letter for letter in "ACGT" if letter != ref])
        lines.append(join(chromosome, position + 1, f"snv_{number}", ref, alt, ".", "PASS", "."))
    return lines


def simulate(seed=1):
    """Each file's text, by its name."""
    rng = np.random.default_rng(seed)
    genome, files = Genome(rng), {}
    files["chip.narrowPeak"], gata_sites = simulate_chip(genome, rng)
    for tissue, motifs in TISSUES.items():
        files[f"tissues/{tissue}.bed"] = simulate_tissue(genome, rng, motifs)
    files["genes.gtf.gz"] = annotate(genome)
    files["induced.txt"] = simulate_gene_list(genome, rng)
    files["clip.bed"] = simulate_clip(genome, rng)
    files["reporter.tsv"] = simulate_reporter_assay(rng)
    files["variants.vcf"] = simulate_variants(genome, rng, gata_sites)
    files["genome.fa.gz"] = genome.fasta()
    return {name: "".join(f"{line}\n" for line in lines) for name, lines in files.items()}


if __name__ == "__main__":
    for name, text in simulate().items():
        path = FOLDER / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode(), mtime=0) if name.endswith(".gz") else text.encode())
