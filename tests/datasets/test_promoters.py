"""One small gene model, written as each source of annotations writes it."""

import re

import numpy as np
import pytest

from motiftui.datasets.reading import ReadOptions, read_set
from motiftui.model.alphabet import DNA, RNA
from motiftui.model.errors import InputError
from tests.data import random_strings
from tests.formats.saving import WAYS, saved, survivors

(CHROMOSOME,) = random_strings(1, 1, 12_000)

# Gene id, symbol, transcript id, strand, exons and coding region, counted from 0.
TRANSCRIPTS = [
    ("ENSG0001.5", "Fos", "ENST0011.2", "+", [(1000, 1100), (1200, 1500)], (1250, 1400)),
    ("ENSG0001.5", "Fos", "ENST0012.1", "+", [(1000, 1500)], (1250, 1400)),
    ("ENSG0001.5", "Fos", "ENST0013.1", "+", [(1150, 1500)], (1250, 1400)),
    ("ENSG0002.1", "dl", "ENST0021.1", "-", [(3000, 3200), (3300, 3600)], (3100, 3500)),
    ("ENSG0003.1", "Dl", "ENST0031.1", "+", [(5000, 5600)], (5100, 5400)),
    ("ENSG0004.1", "Myc", "ENST0041.1", "-", [(7000, 7600)], (7100, 7400)),
    ("ENSG0005.1", "Facing", "ENST0051.1", "-", [(400, 950)], (500, 800)),  # shares its promoter with Fos
]


def row(type, span, strand, attributes):
    return f"1\tsource\t{type}\t{span[0] + 1}\t{span[1]}\t.\t{strand}\t.\t{attributes}\n"


def as_gtf(parents=True):
    text = "#!genome-build test\n"
    for gene, symbol, transcript, strand, exons, (first, last) in TRANSCRIPTS:
        of_gene = f'gene_id "{gene}"; gene_name "{symbol}";'
        about = f'{of_gene} transcript_id "{transcript}"; tag "a; b";'
        if parents:
            text += row("gene", (exons[0][0], exons[-1][1]), strand, of_gene)
            text += row("transcript", (exons[0][0], exons[-1][1]), strand, about)
        coding, stop = (
            ((first, last - 3), (last - 3, last)) if strand == "+" else ((first + 3, last), (first, first + 3))
        )
        text += "".join(row("exon", exon, strand, about) for exon in exons)
        text += row("CDS", coding, strand, about) + row("stop_codon", stop, strand, about)
    return text


def as_gff3(children_first=False):
    rows = [row("region", (0, 12_000), ".", "ID=1;Name=Fos")]
    for gene, symbol, transcript, strand, exons, coding in TRANSCRIPTS:
        span = exons[0][0], exons[-1][1]
        rows.append(row("gene", span, strand, f"ID=gene:{gene};Name={symbol};Note=a%3Bb"))
        rows.append(row("mRNA", span, strand, f"ID=transcript:{transcript};Parent=gene:{gene}"))
        rows += [row("exon", exon, strand, f"Parent=transcript:{transcript}") for exon in exons]
        rows.append(row("CDS", coding, strand, f"ID=cds;Parent=transcript:{transcript}"))
    return "##gff-version 3\n" + "".join(rows[::-1] if children_first else rows) + "##FASTA\n>1\nACGT\n"


def as_bed12():
    text = "track name=genes\n"
    for _, _, transcript, strand, exons, coding in TRANSCRIPTS:
        start = exons[0][0]
        blocks = ["".join(f"{b - a}," for a, b in exons), "".join(f"{a - start}," for a, _ in exons)]
        cells = ["chr1", start, exons[-1][1], transcript, 0, strand, *coding, 0, len(exons), *blocks]
        text += "\t".join(map(str, cells)) + "\n"
    return text


def quote_attributes(gtf):
    """As pandas and spreadsheets save it."""
    return re.sub(r"(?m)gene_id.*", lambda cell: '"' + cell[0].replace('"', '""') + '"', gtf)


WITH_GENES = {
    "gtf": as_gtf(),
    "quoted": quote_attributes(as_gtf()),
    "exons alone": as_gtf(False),
    "gff3": as_gff3(),
    "unordered": as_gff3(True),
}
ANNOTATIONS = {**WITH_GENES, "bed12": as_bed12()}


@pytest.fixture
def read(tmp_path):
    genome = saved(tmp_path, f">chr1\n{CHROMOSOME}\n", "gzip", "genome")

    def read(genes, annotation=ANNOTATIONS["gtf"], way="clean", **options):
        annotation = saved(tmp_path, annotation, way, "annotation")
        if "region" not in options:
            options |= {"upstream": 100, "downstream": 20}
        options = ReadOptions(annotation=str(annotation), genome=str(genome), **options)
        return read_set(saved(tmp_path, genes, way, "genes"), options)

    return read


def texts(records):
    return [each.decode() for each in records.letters]


@pytest.mark.parametrize("format", WITH_GENES)
def test_each_distinct_start_gives_a_promoter_and_other_genes_the_control(read, format):
    records = read("FOS\nensg0002\nNope1\nENSG0001.9\n", ANNOTATIONS[format])
    expected = [CHROMOSOME[900:1020], CHROMOSOME[1050:1170], DNA.reverse_complement(CHROMOSOME[3580:3700])]
    assert sorted(texts(records)) == sorted(expected)
    assert (records.names, records.kind) == (["FOS", "FOS_2", "ensg0002"], "promoters")
    assert "1 name in the annotation: Nope1." in " ".join(records.notes)
    assert sorted(records.default_control.origins) == [("chr1", 4900, 1), ("chr1", 7580, -1)]


@pytest.mark.parametrize("format", ANNOTATIONS)
def test_utrs_are_spliced_rna(read, format):
    def utrs(region):
        records = read("enst0011\nENST0021.1\n", ANNOTATIONS[format], region=region)
        assert (records.alphabet, records.kind) == (RNA, "utrs")
        return [text.replace("U", "T") for text in texts(records)]

    assert utrs("utr5") == [
        CHROMOSOME[1000:1100] + CHROMOSOME[1200:1250],
        DNA.reverse_complement(CHROMOSOME[3500:3600]),
    ]
    assert utrs("utr3") == [CHROMOSOME[1400:1500], DNA.reverse_complement(CHROMOSOME[3000:3100])]


def test_a_name_in_its_own_case_is_preferred(read):
    assert [len(read(name)) for name in ("dl", "Dl", "DL")] == [1, 1, 2]


def test_bacterial_genes_have_no_transcripts(read):
    annotation = row("gene", (1000, 1500), "+", "ID=gene-b1;Name=lacZ;locus_tag=b0344;Dbxref=GeneID:945006")
    annotation += row("CDS", (1000, 1500), "+", "ID=cds-1;Parent=gene-b1")
    annotation += row("CDS", (3000, 3600), "-", "ID=P_02;gene=araB")
    for genes in ("lacz\naraB\n", "b0344\nP_02\n", "945006\narab\n"):
        assert read(genes, annotation).origins == [("chr1", 900, 1), ("chr1", 3580, -1)]


@pytest.mark.parametrize("way", sorted(WAYS.keys() - {"no-break spaces"}))
def test_however_saved(read, way):
    assert texts(read("dl\nMyc\n", way=way)) == texts(read("dl\nMyc\n"))


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        ("dl, Myc", None),
        ("dl Myc dl", None),
        ('My genes\nGene symbol\n"dl"\nMyc\n', None),
        ('"","x"\n"1","dl"\n"2","Myc"\n', None),
        ("rank;gene\n1;dl\n2;Myc\n", [-1, -2]),
        ("gene\tlog2FC\ndl\t1.5\nMyc\t-2\n", [1.5, -2]),
        ("log2FC\ndl\t1,5\nMyc\t-2\n", [1.5, -2]),
        ('"","padj"\n"dl",0.01\n"Myc",NA\n"Nope",1\n', [2, np.nan]),
    ],
)
def test_lists_as_people_keep_them(read, text, scores):
    records = read(text)
    assert records.names == ["dl", "Myc"]
    assert records.scores is None if scores is None else records.scores == pytest.approx(scores, nan_ok=True)


@pytest.mark.parametrize("format", ["gtf", "gff3", "bed12"])
def test_damage_is_read_or_refused(read, format):
    for records in survivors(lambda text: read("ENST0021", text, region="utr3"), ANNOTATIONS[format], 1, 40):
        assert all(records.letters)


def test_refusals_name_the_cause(read):
    with pytest.raises(InputError, match=r"None of the names.*TP53.*such as Fos"):
        read("TP53\n")
    with pytest.raises(InputError, match="holds no genes"):
        read("Fos\n", "chr1\t1\t5\n")
    with pytest.raises(InputError, match="of that assembly"):
        read("Fos\n", as_gtf().replace("1\tsource", "7\tsource"))
