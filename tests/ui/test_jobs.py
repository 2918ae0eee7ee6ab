"""A biologist's jobs from start to end, by keyboard alone."""

import time

import pytest

from motiftui.formats.motifs.registry import MOTIF_WRITERS
from motiftui.project.results.analyses import analyse_here, keep_result, request_analysis
from tests.data import SAMPLES, random_strings
from tests.ui.driving import LARGE, using

TOY = SAMPLES / "toy"
GENOME = TOY / "genome.fa.gz"


async def import_file(user, file, **options):
    await user.press("1 i")
    await user.answer(file=file, **options)
    await user.sees("Holds")


async def test_peaks_to_a_study_and_down_to_a_sequence(empty):
    async with using(empty) as user:
        await import_file(user, TOY / "chip.narrowPeak", genome=GENOME, top=150)
        await user.choose("study")
        await user.answer(library="jaspar:vertebrates")
        await user.sees("Likely bound directly", "[Motifs]")
        await user.press("enter")
        await user.sees("enter: sequence")
        await user.press("enter")
        await user.sees("with this site at chr")
        await user.press("escape escape left")
        await user.sees("[Sequences]", "1 GATA", "──<<<──", "enter: sequence")
        await user.press("enter")
        await user.sees("━ Sequence ")
        await user.press("escape left")
        await user.sees("[Known]", "2┤", "enter: its sites")
        await user.press("enter")
        await user.sees("━ Sites of ", "bits or more", "1 GATA")
        await user.pilot.resize_terminal(*LARGE)
        await user.press("escape right right")
        await user.sees("[Motifs]", "Likely bound directly.", "Best sites, by position", "% of peaks with a site")


async def test_twelve_sets_to_a_heat_map_and_a_motif_s_sites(empty, tmp_path):
    words = random_strings(99, 12, 10)
    for number, word in enumerate(words):
        rows = (f">s{row}\n{text[:20]}{word}{text[20:]}\n" for row, text in enumerate(random_strings(number, 30, 50)))
        (tmp_path / f"tissue{number:02}.fa").write_text("".join(rows))
    counts = (
        f">M{number} factor{number}\n"
        + "".join(f"{letter} [ {' '.join(str(20 * (each == letter)) for each in word)} ]\n" for letter in "ACGT")
        for number, word in enumerate(words)
    )
    (tmp_path / "known.jaspar").write_text("".join(counts))
    async with using(empty) as user:
        await import_file(user, tmp_path / "*.fa")
        await user.choose("enrich")
        await user.answer(motifs=tmp_path / "known.jaspar")
        await user.sees("[Heat map]", "12 of 12 motifs", "tissue11", "not significant", "██")
        await user.press("slash")
        await user.type("factor7")
        await user.press("enter")
        await user.sees("> factor7", "bits")
        await user.press("a")
        await user.sees("Analyse tissue07")
        await user.press("escape")
        await user.press("enter")
        await user.sees("━ The sets that have factor7", "> tissue07")
        await user.press("enter")
        await user.sees("Sites of factor7 in tissue07", "1 of 30", words[7], "factor7──>")


async def test_a_site_in_a_file_that_was_not_imported_opens_its_sequence(sample, tmp_path):
    (file := tmp_path / "new.fa").write_text(">one\nACGTACGTACGT\n>two\nTTTTTGATTACACCCC\n")
    async with using(sample) as user:
        await user.press("6")
        await user.choose("scan")
        await user.answer(set=file, pattern="GATTACA")
        await user.sees("enter: sequence two")
        await user.press("enter")
        await user.sees("━ Sequence two", "TTTTTGATTACACCCC")
        file.write_text(">one\nACGTACGTACGT\n>two\nGATTACACCCCTTTTT\n")
        await user.press("escape enter")
        await user.sees("changed")


async def test_a_gene_list_to_its_motif_and_the_genes_that_have_it(empty):
    async with using(empty) as user:
        await import_file(user, TOY / "induced.txt", genome=GENOME, annotation=TOY / "genes.gtf.gz")
        await user.sees("promoters of other genes")
        await user.press("n")
        await user.answer(motifs=1)
        await user.sees("1 motif in")
        await user.choose("presence")
        await user.answer()
        await user.sees("A site in", "[Best sites]")
        await user.press("enter")
        await user.sees("with this site at chr")
        await user.press("escape right slash")
        await user.type("1.1>0")
        await user.press("enter")
        await user.sees("[Sequences]", "1.1 HSF ──", "600")
        await user.press("enter")
        await user.sees("━ Sequence gene", "1.1 HSF 1x")


async def test_clip_peaks_to_an_rna_motif_at_the_crosslinks(empty):
    async with using(empty, LARGE) as user:
        await import_file(user, TOY / "clip.bed", alphabet="rna", genome=GENOME, flank=20)
        await user.sees("RNA sequences")
        await user.press("n")
        await user.answer(motifs=1)
        await user.sees("1 motif in")
        await user.choose("central")
        await user.answer()
        await user.sees("1 of 1 motif central", "position from the centre")
    assert "U" in empty.runs.get(1).consensus


async def test_a_scored_table_to_a_model_and_its_predictions(empty, tmp_path):
    (tmp_path / "reporter.tsv").write_text("".join((TOY / "reporter.tsv").read_text().splitlines(True)[:500]))
    async with using(empty) as user:
        await import_file(user, tmp_path / "reporter.tsv")
        await user.press("n")
        await user.sees("This set has scores")
        await user.press("space a f f i n enter enter")
        await user.sees("held-out sequences", "full model")
        await user.choose("predict")
        await user.answer()
        await user.sees("[Scores]", "each letter's contribution")
        await user.press("right")
        await user.sees("[Against measured]", "predicted")


async def test_finding_last_week_s_result(sample, monkeypatch):
    last_week = time.time() - 7 * 86_400
    date = time.strftime("%Y-%m-%d", time.localtime(last_week))
    request = request_analysis(sample, "evaluate", {"run": "3"})
    result = analyse_here(sample, request)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: last_week)
        sample.results.set_note(keep_result(sample, request, None, result, last_week), "all that we need for figure 2")
    keep_result(sample, request, None, result, time.time())
    async with using(sample) as user:
        await user.press("6")
        await user.sees(date, "today", "run 3")
        await user.press("slash")
        await user.type(date)
        assert user.app.screen.table.keys == [1]
        await user.press("ctrl+u")
        await user.type("figure")
        await user.sees("Matched", "note: …d for figure 2")
        await user.press("enter enter")
        await user.sees("Result a1: evaluate 3", "[Table]")


@pytest.mark.parametrize(
    ("analysis", "values", "first", "deeper"),
    [
        ("cluster", {"motifs": "1 2"}, "3 motifs in 2 families", "2 motifs of"),
        ("variants", {"motifs": "jaspar:GATA2", "vcf": TOY / "variants.vcf", "genome": GENOME}, "[Variants]", "ALT"),
    ],
)
async def test_analyses_that_need_no_set(sample, analysis, values, first, deeper):
    async with using(sample) as user:
        await user.press("6")
        await user.choose(analysis)
        await user.answer(**values)
        await user.sees(first)
        await user.press("enter")
        await user.sees(deeper)


async def test_the_listed_sites_are_saved_as_filtered_and_sorted(sample, tmp_path):
    async with using(sample) as user:
        await user.press("end enter enter enter slash")
        await user.type("mal start>20")
        await user.press("enter s S e")
        await user.answer(file=tmp_path / "sites.tsv")
        await user.sees("Saved", "by Sequence, reversed")
    rows = [line.split("\t") for line in (tmp_path / "sites.tsv").read_text().splitlines()[1:]]
    assert [(row[2], row[3]) for row in rows] == [("malt", "40"), ("malk", "60"), ("malk", "28")]


async def test_a_comparison_is_exported_with_its_files(sample, tmp_path):
    motifs = [each.motif for each in sample.motifs.of_run(2)]
    (tmp_path / "theirs.meme").write_text("".join(MOTIF_WRITERS["meme"].write(motifs)))
    async with using(sample) as user:
        await user.press("down space space c f")
        await user.answer(file=tmp_path / "theirs.meme")
        await user.sees("2 runs and 1 file")
        await user.press("e")
        await user.answer(file=tmp_path / "both.json")
        await user.sees("Saved")
    assert "theirs.meme" in (tmp_path / "both.json").read_text()
