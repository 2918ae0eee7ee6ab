"""Forms take what was typed, however fast, and as it was meant."""

import pytest

from motiftui.algorithms.registry import NAMES, spec_of
from motiftui.project.forms import ImportOptions
from motiftui.project.sets.importing import import_file
from tests.data import SAMPLES
from tests.ui.driving import using


async def test_enter_does_not_overtake_the_digits_before_it(paused):
    async with using(paused) as user:
        await user.press("n space g i b b s enter down down 1 2 enter")
    run = paused.runs.get(4)
    assert (run.algorithm, run.parameters["width"]) == ("gibbs", 12)


async def test_a_name_typed_ahead_of_its_form_is_no_command(sample):
    async with using(sample) as user:
        await user.send(["R", *"dy 1q", "enter"])
    assert [run.name for run in sample.runs.all()] == ["", "", "dy 1q"]


@pytest.mark.parametrize(
    ("algorithm", "name", "text"), [("teiresias", "classes", "AG,CT"), ("em", "columns", "NNG..CNN")]
)
async def test_commas_and_dots_in_free_text_make_no_sweep(paused, algorithm, name, text):
    async with using(paused) as user:
        await user.send(["n", "space", *algorithm, "enter"])
        await user.fill(**{name: text})
        await user.press("enter")
    assert paused.runs.get(4).parameters[name] == text
    assert paused.sweeps.all() == []


async def test_a_tree_beside_the_set_s_file_is_offered(paused):
    import_file(paused.sets, str(SAMPLES / "orthologs.fa"), ImportOptions())
    async with using(paused) as user:
        await user.send(["n", "space", *"footp", "enter", "down", "left", "left", "enter"])
    assert (paused.runs.get(4).set_name, paused.runs.get(4).parameters["tree"]) == (
        "orthologs",
        str(SAMPLES / "species.nwk"),
    )


async def test_each_algorithm_s_summary_shows_whole(sample):
    async with using(sample) as user:
        await user.press("n")
        for name in NAMES:
            assert spec_of(name).summary in user.text
            await user.press("right")


async def test_a_file_s_suffix_decides_its_format(sample, tmp_path):
    async with using(sample) as user:
        await user.press("e")
        await user.fill(file=tmp_path / "sites.gff")
        await user.press("enter")
        await user.sees("Saved")
    assert (tmp_path / "sites.gff").read_text().startswith("##gff-version 3")


async def test_ctrl_c_leaves_a_form(sample):
    async with using(sample) as user:
        await user.press("o ctrl+c")
        assert "A note" not in user.text and user.app.is_running


async def test_a_gene_list_without_its_annotation_leads_to_that_field(empty):
    async with using(empty) as user:
        await user.press("i")
        await user.sees("needed for peaks and genes")
        await user.answer(file=SAMPLES / "toy" / "induced.txt")
        await user.sees("> annotation", "list of names")
        assert "--" not in user.text


@pytest.mark.parametrize(("library", "offered"), [(None, "jaspar:vertebrates"), ("jaspar:fungi", "jaspar:fungi")])
async def test_enrich_starts_from_the_set_s_library(sample, library, offered):
    sample.sets.set_library(sample.sets.all()[0], library)
    async with using(sample) as user:
        await user.press("1")
        await user.choose("enrich")
        assert user.app.screen.values()["motifs"] == offered
