"""Full disks, projects that move, and projects that came from someone else."""

import json
import os
import resource
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from motiftui.model.errors import InputError
from motiftui.project.project import Project
from motiftui.workers.directory import Outcome
from motiftui.workers.processes import python_command
from tests.benchmarks.kills import faults_after_kills
from tests.workers.puppet.sitecustomize import COMPILING, GATED, LARGE
from tests.workers.rig import CRP, PYTHON_PATH, SUPERVISOR, WORKER, is_sound, until


@pytest.fixture(autouse=True)
def _no_bytecode(monkeypatch):
    """On a full disk, Python would leave its cached bytecode cut short for the tests that follow."""
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")


def room_for(size):
    """No file can grow past this size, which is how a full disk or a quota feels."""
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))}


def edit(rig, script, *values):
    with closing(sqlite3.connect(rig.project.path)) as connection, connection:
        connection.execute(script, values)


def test_a_result_that_does_not_fit_on_the_disk_never_passes_for_done(rig):
    rig.queue(LARGE)
    command = rig.command("wait", 1, **room_for(500_000))
    assert "could not be saved" in command.communicate()[1]
    assert (command.returncode, rig.project.runs.get(1).status) == (1, "interrupted")


def test_a_result_keeps_until_the_project_can_grow(rig):
    rig.queue(LARGE)
    full = room_for(1_750_000)
    waiting = rig.command("wait", 1, **full)
    assert "disk may be full" in waiting.communicate()[1]
    assert waiting.returncode == 2
    assert json.loads(rig.command("runs", "--json", **full).communicate()[0])[0]["status"] == "running"
    assert rig.ended(1).status == "done"
    assert rig.project.motifs.of_run(1)[0].site_count == 100_000
    assert len(rig.steps("began")) == 1
    assert is_sound(rig.project.path)


def test_a_kernel_cache_with_no_room_does_not_stop_a_search(rig):
    rig.queue(COMPILING)
    (ticket,) = rig.project.jobs.active()
    rig.project.jobs.home.mkdir()
    rig.project.job_queue.stage(ticket, 1)
    directory = ticket.directory(rig.project.jobs.home)
    os.environ["MOTIFTUI_CACHE"] = str(rig.folder / "cache")
    subprocess.run(python_command(WORKER, directory.path), check=True, **room_for(3000))
    assert directory.outcome().status == "done"
    assert directory.outcome().compile_seconds > 0
    assert not list(rig.folder.rglob("*.nbc"))


def test_deleting_the_folder_of_runs_costs_only_those_that_are_running(rig):
    rig.start(GATED), rig.queue()
    rig.project.jobs.home.rename(rig.folder / "rubbish")
    until(lambda: shutil.rmtree(rig.folder / "rubbish", ignore_errors=True) or not (rig.folder / "rubbish").exists())
    assert [run.status for run in rig.drained()] == ["interrupted", "done"]


def test_a_read_only_project_can_be_read_and_says_why_it_cannot_be_changed(rig):
    if os.getuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root ignores permissions, and setpriv is not installed")
    ordinary = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
    rig.queue()
    before = rig.project.path.read_bytes()
    rig.project.path.chmod(0o444), rig.project.path.parent.chmod(0o555)
    assert len(json.loads(rig.command("runs", "--json", prefix=ordinary).communicate()[0])) == 1
    for words in (("run", "meme", "crp"), ("wait", 1)):
        command = rig.command(*words, prefix=ordinary)
        assert "read-only" in command.communicate()[1]
        assert command.returncode == 2
    assert rig.project.path.read_bytes() == before
    assert os.listdir(rig.project.path.parent) == ["motifs.db"]


def test_a_result_waits_out_another_programs_lock(rig):
    id = rig.start(GATED)
    with closing(sqlite3.connect(rig.project.path, timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        rig.open_gate()
        until(lambda: rig.steps("saved"))
    until(lambda: rig.project.runs.get(id).status == "done")


def test_a_run_follows_its_folder_when_that_is_moved(rig):
    running = rig.start(GATED)
    (waiting,) = rig.queue()
    moved = Project(rig.project.path.parent.rename(rig.folder / "elsewhere") / "motifs.db")
    until(lambda: not rig.processes(SUPERVISOR))
    assert "moved or copied" in rig.ended(waiting, moved).error
    assert moved.runs.get(running).status == "running"
    rig.open_gate()
    assert rig.ended(running, moved).status == "done"
    assert not rig.project.path.parent.exists()


def test_a_file_moved_alone_collects_a_result_from_where_it_was(rig):
    id = rig.start(GATED)
    moved = Project(rig.project.path.rename(rig.folder / "renamed.db"))
    until(lambda: not rig.processes(SUPERVISOR))
    rig.open_gate()
    until(lambda: rig.steps("saved"))
    assert rig.ended(id, moved).status == "done"
    assert not rig.project.path.exists()


def test_a_copy_neither_repeats_nor_disturbs_the_runs_in_flight(rig):
    ids = [rig.start(GATED), *rig.queue()]
    until(lambda: rig.has_saved_motifs(ids[0]))
    shutil.copytree(rig.project.path.parent, rig.folder / "copy", ignore=shutil.ignore_patterns("*.part"))
    copy = Project(rig.folder / "copy" / "motifs.db")
    runs = [rig.ended(id, copy) for id in ids]
    assert [(run.status, run.motif_count) for run in runs] == [("interrupted", 1), ("interrupted", 0)]
    assert all("moved or copied" in run.error for run in runs)
    rig.open_gate()
    assert [run.status for run in rig.drained()] == ["done", "done"]
    assert len(rig.steps("began")) == 2


def test_a_damaged_result_fails_its_own_run_alone(rig):
    rig.queue(count=4)
    tickets = rig.project.jobs.active()
    rig.project.jobs.home.mkdir()
    heads = {"status": "done", "motifs": [["A", "ACGT", None, {}, 32, 0]]}
    contents = [b"", json.dumps(heads).encode() + b"\n", json.dumps(heads).encode() + b"\n" + bytes(32)]
    for ticket, content in zip(tickets, contents, strict=False):
        rig.project.job_queue.stage(ticket, 1)
        (ticket.directory(rig.project.jobs.home).path / "result").write_bytes(content)
    rig.project.job_queue.mark_running(tickets[:3])
    *damaged, good = rig.drained()
    assert all(run.status == "failed" and "cannot be read" in run.error for run in damaged)
    assert good.status == "done"


def test_storing_an_outcome_twice_or_for_an_earlier_attempt_changes_nothing(rig):
    (id,) = rig.queue()
    (ticket,) = rig.project.jobs.active()
    rig.project.job_queue.finish([(ticket, Outcome("failed")), (ticket, Outcome("done"))])
    assert rig.project.runs.get(id).status == "failed"
    rig.project.runs.requeue(rig.project.runs.get(id), None)
    rig.project.job_queue.finish([(ticket, Outcome("done"))])
    assert rig.project.runs.get(id).status == "queued"


def test_an_edited_project_runs_no_code_and_writes_nowhere_else(rig):
    outside = rig.folder / "outside"
    outside.mkdir()
    rig.queue(count=6)
    edit(rig, "UPDATE runs SET algorithm = 'os' WHERE id = 1")
    edit(rig, "UPDATE runs SET token = '/../../../outside/x' WHERE id = 2")
    edit(rig, "UPDATE runs SET home = ?, status = 'running', cancelling = 1 WHERE id = 3", str(outside))
    edit(rig, "UPDATE runs SET slurm = ? WHERE id = 4", json.dumps({"time": "1\n#SBATCH --wrap=id"}))
    edit(rig, "UPDATE runs SET parameters = ? WHERE id = 5", json.dumps({"threads": "many"}))
    edit(rig, "INSERT INTO run_inputs VALUES (6, '../../../outside/y', NULL, x'00')")
    edit(rig, "UPDATE sets SET checksum = '../../outside/z'")
    os.environ["PATH"] = str(outside)
    runs = rig.drained()
    assert [run.status for run in runs] == ["failed", "done", "cancelled", "failed", "failed", "done"]
    assert "no algorithm 'os'" in runs[0].error
    assert "time: must be like" in runs[3].error
    assert os.listdir(outside) == []


def test_links_in_the_folder_of_runs_are_not_followed(rig):
    outside, home = rig.folder / "outside", rig.project.jobs.home
    outside.mkdir()
    (outside / "private").write_text("secret")
    rig.queue(count=3)
    first, second, third = (ticket.directory(home).path for ticket in rig.project.jobs.active())
    second.mkdir(parents=True), third.mkdir()
    first.symlink_to(outside)
    for link in (second / "task.json.part", third / "log.txt", third / "progress.json.part"):
        link.symlink_to(outside / "private")
    runs = rig.drained()
    assert [run.status for run in runs] == ["failed", "failed", "done"]
    assert "secret" not in rig.project.runs.report(runs[2]).log
    rig.kill()
    shutil.rmtree(home)
    home.symlink_to(outside)
    rig.queue()
    with pytest.raises(InputError, match="symbolic link"):
        rig.project.jobs.ensure_supervisor()
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("private", "secret")]


def test_modules_beside_the_project_are_never_imported(rig):
    for path in (rig.folder / "store.py", rig.folder / "numpy.py"):
        path.write_text("raise SystemExit('the wrong module')")
    os.environ["PYTHONPATH"] = os.pathsep.join(PYTHON_PATH)
    answer, complaint = rig.command("run", "meme", CRP, "--width", 8, "--json").communicate()
    assert (complaint, json.loads(answer)["status"]) == ("", "done")


def test_random_kills(rig):
    assert faults_after_kills(rig, kills=8, seed=1) == []
