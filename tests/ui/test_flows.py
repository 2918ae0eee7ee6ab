"""What a user does in the app, by keyboard alone."""

import sqlite3
from contextlib import closing

import pytest
from textual import events

from motiftui.model.sites import make_sites
from motiftui.project.forms import ImportOptions
from motiftui.project.project import Project
from motiftui.project.results.runs import Request
from motiftui.project.results.sweeps import plan
from motiftui.project.sets.importing import import_text
from motiftui.ui.screens import compare
from motiftui.workers.directory import Progress
from tests.data import SAMPLES, random_strings
from tests.projects import crp_sites, finish, finished_run, motif_at
from tests.ui.driving import LARGE, using


async def test_import_run_and_export(empty, tmp_path):
    async with using(empty) as user:
        await user.press("i enter")
        await user.sees("! needs a value")
        await user.fill(file=SAMPLES / "cr")
        await user.press("tab enter")
        await user.sees("18 DNA sequences, 1,890 letters")
        await user.press("n space m e m e enter")
        await user.fill(width=22, motifs=1)
        await user.press("enter")
        await user.sees("1 motif in", "1.1 ")
        await user.press("e")
        await user.fill(file=tmp_path)
        await user.press("enter")
        await user.sees("Saved")
        await user.press("e")
        await user.fill(file=tmp_path)
        await user.press("enter")
        await user.sees("exists already")
    assert "w= 22" in (tmp_path / "run1-meme-crp.meme").read_text()


async def test_pasted_sequences_become_a_set(empty):
    async with using(empty) as user:
        user.app.post_message(events.Paste(">a\rMKVLAAGIVGLLLAQ\r>b\rMKWVTFISLLFLFSS\r"))
        await user.sees("pasted characters")
        await user.type("two")
        await user.press("enter")
        await user.sees("2 protein sequences")
    assert empty.sets.names(empty.sets.get("two")) == ["a", "b"]


async def test_plant_warns_of_chance_motifs_and_derive_trims(empty):
    async with using(empty) as user:
        await user.press("p")
        await user.fill(width=9, mismatches=2)
        await user.sees("Expect 1.6 such motifs by chance: no method")
        await user.press("enter")
        await user.sees("20 sites with 2 mismatches")
        await user.press("t")
        await user.fill(trim=50)
        await user.press("enter")
        await user.sees("planted-9-2-trim50", "all 50")


async def test_the_form_shows_errors_in_place_and_starts_nothing(paused):
    async with using(paused) as user:
        await user.press("r")
        await user.fill(width=500)
        await user.sees("! must be at most 300")
        await user.fill(width=200)
        await user.press("enter")
        await user.sees("! 200 is longer than the longest sequence")
    assert paused.runs.ids() == [3, 2, 1]


async def test_rerun_keeps_all_but_the_change(paused):
    async with using(paused) as user:
        await user.press("down r")
        await user.fill(seed=7)
        await user.press("enter")
        await user.sees("Waiting for a free core")
    assert paused.runs.get(4).parameters == paused.runs.get(2).parameters | {"seed": 7}


async def test_several_values_and_algorithms_make_a_sweep(paused):
    async with using(paused) as user:
        await user.press("n space down space space enter")
        await user.fill(width="8..10", seed="1,2")
        await user.sees("A sweep of 12 runs")
        await user.press("enter")
        await user.sees("0 of 12 ended")
        await user.press("x")
    assert [bool(ticket.cancelling) for ticket in paused.jobs.active()] == [True] * 12
    assert {run.algorithm for run in paused.sweeps.runs(paused.sweeps.get(1))} == {"meme", "em"}


async def test_a_sweep_opens_as_a_heat_map_and_in_compare(paused):
    crp = paused.sets.get("crp")
    sweep = paused.sweeps.submit(plan(["meme", "gibbs"], [crp], {}, ["width=16,22"]))
    finish(paused, paused.runs.ids(sweep_id=sweep.id), [motif_at(paused.sets.sequences(crp), crp_sites(paused, crp))])
    async with using(paused, LARGE) as user:
        await user.press("5 enter")
        await user.sees("First motif's AUROC", "0.930")
        await user.press("c")
        await user.sees("Motif families in 4 runs", "4 of 4")


async def test_a_running_run_shows_its_progress_live(paused):
    paused.runs.queue([Request.of("meme", paused.sets.get("crp"), {})], None, None)
    (ticket,) = paused.jobs.active()
    paused.jobs.home.mkdir()
    paused.job_queue.stage(ticket, 1)
    paused.job_queue.mark_running([ticket])
    directory = paused.jobs.directory(ticket.id)
    async with using(paused) as user:
        await user.sees("Starting a worker")
        directory.write_progress(Progress(0.25, "Refining", 10.0, False, [1, 5, 9], [[0.97, 0.01, 0.01, 0.01]] * 6))
        await user.sees("25%", "30 s left", "Refining", "bits", "-log10 E-value")


async def test_sort_filter_rename_note_and_delete(sample):
    async with using(sample) as user:
        await user.press("s s")
        await user.sees("Runs, by algorithm", "Run 2: gibbs on crp")
        await user.press("R a b c enter o x y z enter")
        await user.sees("Run 2: abc", "Note: xyz")
        await user.press("slash c r p down")
        await user.sees("Run 1: meme", "keep the filter")
        await user.press("escape slash X Y Z enter")
        assert user.app.screen.table.keys == [2]
        await user.press("d n")
        assert sample.runs.ids() == [3, 2, 1]
        await user.press("d y")
        await user.sees("Nothing matches")
        await user.press("escape")
        assert user.app.screen.table.keys == [3, 1]


async def test_a_set_in_use_is_not_deleted(paused):
    paused.runs.queue([Request.of("meme", paused.sets.get("crp"), {})], None, None)
    async with using(paused) as user:
        await user.press("1 d")
        await user.sees("3 runs that used it")
        await user.press("y")
        await user.sees("in use by run 4")


async def test_follows_what_another_program_deletes(sample):
    async with using(sample) as user:
        await user.press("space space enter enter tab tab")
        other = Project(sample.path)
        for info in other.sets.all():
            other.sets.delete(info, with_runs=True)
        await user.press("tab tab tab v right_square_bracket escape right_square_bracket e escape a escape escape")
        await user.press("r l enter 4 5 3 2")
        await user.sees("There are no runs yet")


async def test_a_table_of_sites_outlives_its_set(sample):
    async with using(sample) as user:
        await user.press("end enter enter enter")
        other = Project(sample.path)
        other.sets.delete(other.sets.get("crp"), with_runs=True)
        await user.press("down enter pagedown escape up")
        await user.sees("Sites of motif 1.1 in crp")


@pytest.mark.parametrize(
    ("analysis", "expected"),
    [
        ("scan", "enter: sequence"),
        ("identify", "[Matches]"),
        ("central", "position from the centre"),
        ("spacing", "Pairs by gap"),
        ("similar", "gibbs on crp"),
    ],
)
async def test_analyses(sample, analysis, expected):
    async with using(sample, (160, 120)) as user:
        await user.press("end a")
        await user.type(analysis)
        await user.press("enter enter")
        await user.sees("e export", "esc back", expected)


async def test_a_result_is_kept_and_can_be_named_exported_rerun_and_deleted(sample, tmp_path):
    async with using(sample) as user:
        await user.press("a")
        await user.type("evaluate")
        await user.press("enter enter")
        await user.sees("Result a1: evaluate 3", "true sites")
        await user.press("escape 6 R")
        await user.type("first try")
        await user.press("enter e")
        await user.fill(file=tmp_path / "accuracy.tsv")
        await user.press("enter")
        await user.sees("Saved", "first try")
        assert (tmp_path / "accuracy.tsv").read_text().startswith("rank\tconsensus")
        await user.press("r")
        await user.fill(run=1)
        await user.press("enter")
        await user.sees("Result a2", "no planted answer")
        await user.press("escape home d y enter")
        await user.sees("Result a1: first try", "true sites")
        assert sample.results.ids() == [1]


async def test_the_palette_runs_the_screen_s_commands(sample):
    async with using(sample) as user:
        await user.press("ctrl+p")
        await user.type("expo")
        await user.sees("> export (e)")
        await user.press("escape ctrl+p")
        await user.type("write a note")
        await user.press("enter")
        await user.sees("A note on run 3")


@pytest.mark.parametrize("name", ["[/x]", "-x[b]../a", "=1+1<b>转录"])
async def test_names_stay_text_on_every_screen(empty, name):
    rows = "".join(f">{name}\x1b[2J{number}\n{row}\n" for number, row in enumerate(random_strings(1, 4, 40)))
    info = import_text(empty.sets, rows, ImportOptions(name=name))
    motif = motif_at(empty.sets.sequences(info), make_sites([0, 1], [3, 5], [11, 13]))
    for _ in range(2):
        empty.runs.set_note(finished_run(empty, info, [motif], name=name), name)
    async with using(empty, LARGE) as user:
        tour = "1|enter|escape d|n t|escape R|escape 2|l|escape d|n enter enter tab tab|tab|2 space space c|down|c"
        for keys in [*tour.split("|"), "escape 5", "n", "down space"]:
            await user.press(keys)
            assert name in user.text
            assert "\x1b" not in user.text


async def test_comparing_all_that_are_listed_marks_none(sample):
    async with using(sample) as user:
        await user.press("c")
        await user.sees("in 3 runs")
        await user.press("2 slash c r p enter c")
        await user.sees("in 2 runs")
        await user.press("2 slash backspace backspace backspace g i b enter c")
        await user.sees("Compare takes 2 to 500 runs, not 1")


async def test_the_overlap_of_very_many_sites_follows_the_logos(sample, monkeypatch):
    monkeypatch.setattr(compare, "_MAX_SITES_IN_FOREGROUND", 0)
    async with using(sample) as user:
        await user.press("down space space c down")
        await user.sees("100% shared")


async def test_a_family_whose_run_was_deleted_says_so(sample):
    async with using(sample) as user:
        await user.press("down space space c")
        user.app.screen.reload = lambda: None  # the key comes before the app has noticed
        Project(sample.path).runs.delete([1, 2])
        await user.press("down")
        await user.sees("has been deleted")


async def test_a_lock_is_waited_for_once_and_then_outlived(sample):
    project = Project(sample.path, 0.2, wait_once=True)
    async with using(project) as user:
        with closing(sqlite3.connect(sample.path)) as other:
            other.execute("BEGIN EXCLUSIVE")
            await user.press("down")
            await user.sees("locked by another program")
            with project._store._local.db.conn as connection:
                connection.set_trace_callback((statements := []).append)
            await user.press("down up")
            user.app.poll()
            assert statements == []
        await user.sees("Run 2: gibbs", "bits")


async def test_the_marked_runs_are_deleted_together(sample):
    async with using(sample) as user:
        await user.press("space space up d")
        await user.sees("the 2 marked runs")
        await user.press("y")
        assert (sample.runs.ids(), user.app.marked) == ([1], [])


async def test_the_sorted_column_shows_on_a_narrow_screen(sample):
    async with using(sample) as user:
        assert "Time" not in user.text
        await user.press("s " * 8)
        await user.sees("by Time", "0.41 s")


async def test_the_motifs_of_a_deleted_run_leave_the_screen(sample):
    async with using(sample) as user:
        await user.press("enter")
        Project(sample.path).runs.delete([3])
        await user.sees("This run has been deleted")
        assert "bits" not in user.text


async def test_a_poll_while_the_app_closes_does_nothing(empty, monkeypatch):
    async with using(empty) as user:
        app = user.pilot.app
    reads = []
    monkeypatch.setattr(empty, "revision", lambda: reads.append("revision"))
    app.poll()
    assert reads == []
