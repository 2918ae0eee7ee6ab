from motiftui.formats.motifs.libraries import library_names
from tests.cli.test_libraries import write_motifs
from tests.ui.driving import LARGE, using


async def test_a_library_is_added_chosen_and_removed(sample, tmp_path):
    file = write_motifs(tmp_path / "mine.txt", {"Abc": "GGATCCGATT"})
    async with using(sample) as user:
        await user.press("1 L i")
        await user.fill(file=file)
        await user.press("enter")
        await user.sees("> mine", "GGATCCGATT")
        await user.press("u")
        await user.sees("for crp: mine")
        assert sample.sets.get("crp").library == "mine"
        await user.press("U d y")
        assert (sample.sets.get("crp").library, library_names()) == (None, ["jaspar"])


async def test_a_file_joins_a_comparison(sample, tmp_path):
    file = write_motifs(tmp_path / "mine.txt", {"Abc": "GGATCCGATT"})
    async with using(sample, LARGE) as user:
        await user.press("4")
        for each in (file, "jaspar:CTCF"):
            await user.press("f")
            await user.fill(file=each)
            await user.press("enter")
        await user.sees("2 files", "GGATCCGATT", "CTCF")
        await user.press("down m e")
        await user.answer(file=tmp_path / "both.html")
        await user.sees("Saved")
    assert "mine.txt" in (tmp_path / "both.html").read_text()
