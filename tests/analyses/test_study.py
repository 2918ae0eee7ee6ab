import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest

from motiftui import api
from motiftui.analyses.references import References
from motiftui.analyses.registry import options_of
from motiftui.analyses.study.findings import describe_findings
from motiftui.analyses.study.methods import describe_methods
from motiftui.analyses.study.sequences import find_nearest_genes
from motiftui.datasets.reading import is_gene_list
from motiftui.formats.genes.annotation import Transcript
from motiftui.formats.writing.folders import MANIFEST
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from motiftui.model.sets.records import Origin
from motiftui.views.analyses.study import render
from motiftui.views.parts.text import Canvas
from tests.data import SAMPLES
from tests.nulls import clean, homologues, overwrite, paired, plant, random_dna

TOY = SAMPLES / "toy"
CENTRAL, SCATTERED = "TGACGTCATC", "CCTAGGATTG"


@pytest.fixture
def study(tmp_path):
    return lambda *sets, **options: api.analyse("study", *sets, project=tmp_path / "p.db", **options)


def by_word(families, word):
    """The first whose consensus has six letters of it in a row."""
    words = [each[at : at + 6] for each in (word, DNA.reverse_complement(word)) for at in range(len(word) - 5)]
    return next(family for family in families if any(each in family.motif.consensus for each in words))


def read_table(path):
    with path.open() as handle:
        return list(csv.DictReader(handle, delimiter="\t"))


def test_a_central_motif_is_direct_a_scattered_one_a_cofactor_and_a_repeat_an_artefact(study):
    rng = np.random.default_rng(1)
    texts = plant(rng, clean(rng, 300, 120, "AC" * 8, 0.3), SCATTERED, 0.5)
    texts = [overwrite(rng, text, CENTRAL, rng.integers(50, 60)) if rng.random() < 0.4 else text for text in texts]
    [found] = study(texts, library="jaspar:CTCF").result.sets
    assert found.families[0] is by_word(found.families, CENTRAL) and found.families[0].verdict == "direct"
    assert by_word(found.families, SCATTERED).verdict == "cofactor"
    assert by_word(found.families, "ACACACAC").verdict == "artefact"
    assert len(found.findings) == 2 and all(family.reason for family in found.families)
    for family in found.findings:
        assert 0.3 < len(set(family.motif.sites["sequence"])) / 300 == family.target_share < 0.6
        assert family.control_share < 0.1


def test_a_motif_that_joins_the_lead_to_a_cofactor_is_a_composite(study):
    texts = paired(np.random.default_rng(1), CENTRAL, SCATTERED, 0.4, 0.1)
    [found] = study(texts, library="jaspar:CTCF").result.sets
    lead, composite, cofactor = found.findings
    assert [family.verdict for family in found.findings] == ["direct", "composite", "cofactor"]
    assert by_word([lead], CENTRAL) and by_word([cofactor], SCATTERED)
    assert lead.motif.consensus in composite.reason and cofactor.motif.consensus in composite.reason


def test_nothing_is_called_direct_without_a_central_motif(study):
    [found] = study(clean(np.random.default_rng(2), 150, 80, SCATTERED, 0.5), library="jaspar:CTCF").result.sets
    assert [family.verdict for family in found.findings] == ["enriched"]


def test_random_sequences_with_random_scores_give_no_finding(study, tmp_path):
    rng = np.random.default_rng(3)
    (table := tmp_path / "t.tsv").write_text(
        "sequence\tscore\n" + "".join(f"{random_dna(rng, 50)}\t{rng.normal()}\n" for _ in range(250))
    )
    answer = study(table)
    assert not answer.result.sets[0].findings
    assert re.fullmatch(
        "No motif is significantly enriched.*no better than chance.", " ".join(answer.json()["findings"])
    )
    assert "SpaMo" not in describe_methods(answer.result)
    answer.save(tmp_path / "out")
    assert "No motif is significantly enriched." in (tmp_path / "out/report.html").read_text()


def test_scores_give_signed_effects(study):
    [found] = study(TOY / "reporter.tsv", library="jaspar:CTCF").result.sets
    assert by_word(found.families, "GTGACGTCAC").effect > 0 > by_word(found.families, "ACACCTGT").effect
    assert found.account.steps[-1].explained > 0.3


def test_two_conditions_are_compared_in_both_directions(study):
    rng = np.random.default_rng(4)
    sets = [plant(rng, clean(rng, 80, 40, "GGCTTAAGTA", 0.6), word, 0.5) for word in (CENTRAL, SCATTERED)]
    result = study(*sets, library="jaspar:CTCF").result
    for number, (found, word) in enumerate(zip(result.sets, (CENTRAL, SCATTERED), strict=True)):
        [differential] = [family for family in found.families if family.verdict == "differential"]
        assert by_word([differential], word)
        assert by_word(found.families, "GGCTTAAGTA").verdict == "enriched"
        [row] = [row for row in result.across.lead_families() if row.set == number]
        assert by_word([result.across.motifs[row.index]], word)
    assert sum("Commoner in" in sentence for sentence in describe_findings(result)) == 2
    assert [family.number for _, family in result.families] == list(range(1, len(result.families) + 1))


def test_proteins_get_no_library_and_no_test_of_position(study):
    result = study(homologues(np.random.default_rng(5), 25, 80, "WCHKMW", 0.8)).result
    lead = result.sets[0].findings[0]
    assert (lead.verdict, lead.centrality, result.library) == ("enriched", None, None)
    assert "CHKM" in lead.motif.consensus and not re.search("CentriMo|SpaMo|JASPAR", describe_methods(result))


def test_peaks_give_a_folder_whose_files_agree(study, tmp_path):
    odd = '<b>&"=x'
    (peaks := tmp_path / f"{odd}.narrowPeak").write_bytes((TOY / "chip.narrowPeak").read_bytes())
    answer = study(peaks, genome=TOY / "genome.fa.gz", annotation=TOY / "genes.gtf.gz", top=300, flank=40)
    answer.save(folder := tmp_path / "new" / "out")
    [found], page = answer.result.sets, (folder / "report.html").read_text()
    assert found.families[0].verdict == "direct" and "GATA" in found.families[0].name
    assert found.pairs[0].spacing.gaps[0].gap == 5 and "CAGCTG" in found.pairs[0].second.motif.consensus
    assert found.pairs[0].second.motif.naming.family in ("bHLH", "MyoD/ASC")  # the class, or a family in it
    assert odd not in page and "<script" not in page and not re.search(r'(src|href)="(?!data:|#|[\w.]+")', page)
    assert set(re.findall(r'href="(\w+\.\w+)"', page)) == {path.name for path in folder.iterdir()} - {
        "report.html",
        MANIFEST,
    }
    assert len(api.read_motifs(folder / "motifs.meme")) == len(found.findings)
    rows, sites = read_table(folder / "sequences.tsv"), (folder / "sites.bed").read_text().splitlines()
    assert sum(int(value) for row in rows for key, value in row.items() if key.startswith("motif_")) == len(sites)
    assert len(rows) == 300 and all(row["nearest_gene"] for row in rows)
    for name in ("logos.svg", "plots.svg"):
        assert "GATA" in "".join(ElementTree.parse(folder / name).getroot().itertext())
    assert all(line.cell_len <= 80 for line in render(answer.result, Canvas(80, 24)))
    (folder / "sites.bed").unlink()
    (folder / "sites.bed").symlink_to(peaks)
    with pytest.raises(InputError, match="is an input"):
        answer.save(folder)


def test_a_gene_list_is_told_from_peaks_and_sequences(tmp_path):
    (scored := tmp_path / "genes.csv").write_text("Gene,log2FC\r\nTP53,2.5\r\nENSG00000141510.17,1\r\n")
    assert is_gene_list(TOY / "induced.txt") and is_gene_list(scored)
    assert not any(map(is_gene_list, (TOY / "chip.narrowPeak", TOY / "reporter.tsv", TOY / "genome.fa.gz")))
    scored.write_text("gene,about\nXRN1,5'->3' exonuclease\nPAICS,phosphoribosylaminoimidazole carboxylase\n")
    assert is_gene_list(scored)
    scored.write_text("gene,baseMean,padj,chr,start,end\nFos,10.5,0.01,chr1,1001,1500\n")
    references = References(paths={"genome": "genome.fa", "annotation": "genes.gtf"})
    reading = options_of("study")(set=(str(scored),)).plan_reading("set", str(scored), references)
    assert (reading["annotation"], reading["flank"]) == ("genes.gtf", None)  # its promoters, not windows in its genes
    scored.write_text("GeneID,Chr,Start,End,Strand\npeak_1,chr1,101,700,+\n")
    assert not is_gene_list(scored)
    scored.write_text("a,ACGTACGTAA,1.5\nb,GGTTAACCGA,2\n")
    assert not is_gene_list(scored)


def test_inputs_that_cannot_be_studied_are_refused_with_the_cause(study):
    for sets, options, cause in (
        ([TOY / "chip.narrowPeak"], {}, "holds peaks"),
        ([["ACGTACGTAC"]], {}, "one sequence"),
        ([["ACGTTGCA", "GGATCCAA"], ["MKVLWEEF", "PQRSHHLI"]], {}, "is protein"),
        ([["ACGUUGCA", "GGAUCCAA"]], {"library": "jaspar"}, "DNA motifs"),
    ):
        with pytest.raises(InputError, match=cause):
            study(*sets, **options)


def test_the_nearest_gene_is_that_of_a_plain_search():
    rng = np.random.default_rng(6)
    genes = [
        Transcript("1", start, start + 500, rng.choice([1, -1]), "", f"g{start}", ())
        for start in rng.choice(100_000, 40, replace=False).tolist()
    ]
    origins = [Origin("chr1", start) for start in rng.integers(100_000, size=200).tolist()]
    found = find_nearest_genes([*origins, Origin("chrZ", 5)], np.full(201, 11), genes)
    first_letters = {gene.symbol: gene.start if gene.strand > 0 else gene.end - 1 for gene in genes}
    strands = {gene.symbol: gene.strand for gene in genes}
    for origin, name, distance in zip(origins, found.names, found.distances, strict=False):
        assert abs(distance) == min(abs(origin.start + 5 - each) for each in first_letters.values())
        assert first_letters[name] + strands[name] * distance == origin.start + 5
    assert found.names[-1] == ""
