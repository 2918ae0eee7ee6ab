"""Runs on this machine, through real supervisors and workers."""

import json
import os
import signal
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from motiftui.formats.storage.sequences import unpack_sequences
from motiftui.model.errors import InputError
from motiftui.project.results.runs import Request
from motiftui.project.sets.sets import NewSet
from motiftui.runtime.cores import allowed_cores, cgroup_quotas
from motiftui.workers.files import write_atomically
from tests.workers.puppet.sitecustomize import BROKEN, FROZEN, GATED
from tests.workers.rig import CRP, SUPERVISOR, WORKER, is_sound, until


def test_runs_end_in_the_project_file_alone_and_every_process_then_exits(rig):
    rig.queue(BROKEN), rig.queue(width=9)
    broken, good = rig.drained()
    assert (broken.status, broken.error) == ("failed", "ZeroDivisionError: a bug")
    assert "Traceback" in rig.project.runs.report(broken).log
    assert (good.status, good.consensus, good.motif_count) == ("done", "A" * 9, 1)
    assert good.created <= good.started <= good.finished
    until(lambda: not rig.processes())
    assert os.listdir(rig.project.jobs.home) == ["supervisor.lock"]


def test_cancel_keeps_the_motifs_found_and_spares_the_rest(rig):
    running = rig.start(GATED)
    waiting, spared = rig.queue(count=2)
    assert until(lambda: (progress := rig.project.jobs.progress(running)) and progress.stage == "half way")
    rig.project.jobs.cancel([running, waiting])
    runs = rig.drained()
    assert [(run.status, run.motif_count) for run in runs] == [("cancelled", 1), ("cancelled", 0), ("done", 1)]
    assert [step.run for step in rig.steps("began")] == [running, spared]


def test_cancel_kills_a_worker_that_cannot_stop_itself(rig):
    id = rig.start(FROZEN)
    until(lambda: rig.has_saved_motifs(id))
    rig.project.jobs.cancel([id])
    assert (rig.ended(id).status, rig.ended(id).motif_count) == ("cancelled", 1)
    assert rig.steps("began")[0].pid not in rig.processes()


def test_a_killed_worker_shows_as_interrupted_and_can_be_rerun(rig):
    id = rig.start(GATED)
    until(lambda: rig.has_saved_motifs(id))
    rig.kill(WORKER)
    run = rig.ended(id)
    assert (run.status, run.motif_count) == ("interrupted", 1)
    assert "killed" in run.error
    rig.open_gate()
    again = rig.project.runs.submit(rig.project.runs.request_again(run, {}))
    assert rig.ended(again.id).status == "done"


def test_a_run_whose_every_process_died_does_not_stay_running(rig):
    id = rig.start(GATED)
    rig.kill(SUPERVISOR), rig.kill(WORKER)
    rig.project.jobs.ensure_supervisor()
    assert rig.project.runs.get(id).status == "interrupted"
    assert not rig.processes()


def test_a_new_supervisor_adopts_a_worker_and_counts_its_cores(rig):
    first = rig.start(GATED)
    rig.kill(SUPERVISOR)
    (second,) = rig.queue()
    rig.supervise_until(lambda: rig.processes(SUPERVISOR))
    with pytest.raises(TimeoutError):
        until(lambda: rig.project.runs.get(second).status != "queued", 1.5)
    rig.open_gate()
    assert [run.status for run in rig.drained()] == ["done", "done"]
    assert [step.run for step in rig.steps("began")] == [first, second]


def test_a_run_survives_a_hang_up_and_is_stored_with_no_one_watching(rig):
    command = rig.command("run", "meme", CRP, "--width", 8, "--seed", GATED, start_new_session=True)
    until(lambda: rig.steps("began"))
    os.killpg(command.pid, signal.SIGHUP)
    command.communicate()
    assert command.returncode == -signal.SIGHUP
    assert rig.project.runs.get(1).status == "running"
    rig.open_gate()
    until(lambda: rig.project.runs.get(1).status == "done")


def test_twelve_commands_at_once_on_a_new_project(rig):
    commands = [rig.command("run", "meme", CRP, "--width", width, "--json") for width in range(6, 18)]
    answers = [command.communicate() for command in commands]
    assert [complaint for _, complaint in answers] == [""] * 12
    assert [json.loads(answer)["motifs"][0]["width"] for answer, _ in answers] == list(range(6, 18))
    assert sorted(step.run for step in rig.steps("began")) == list(range(1, 13))
    assert len(rig.project.sets.all()) == 1
    assert is_sound(rig.project.path)


def test_runs_keep_within_the_core_budget_and_start_in_order(rig):
    budget = allowed_cores()
    rig.queue(GATED, count=3), rig.queue(threads=64), rig.queue(threads=1)
    rig.supervise_until(lambda: len(rig.steps("began")) >= budget)
    assert rig.project.runs.status_counts() == {"running": budget, "queued": 5 - budget}
    rig.open_gate()
    rig.drained()
    assert [step.threads for step in sorted(rig.steps("began"))] == [1, 1, 1, budget, 1]
    load = 0
    for line in (rig.folder / "steps").read_text().splitlines():
        step, run = line.split()[:2]
        load += {"began": 1, "ended": -1, "saved": 0}[step] * (budget if run == "4" else 1)
        assert load <= budget


def test_the_budget_heeds_a_cgroup_quota_and_an_allocation(tmp_path, monkeypatch):
    (tmp_path / "user" / "shell").mkdir(parents=True)
    (tmp_path / "user" / "cpu.max").write_text("250000 100000\n")
    (tmp_path / "user" / "shell" / "cpu.max").write_text("max 100000\n")
    assert cgroup_quotas(["0::/user/shell"], tmp_path) == [3]
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert allowed_cores() == 1


def test_a_set_in_use_cannot_be_deleted(rig):
    sets, stale = rig.project.sets, rig.request()
    id = rig.start(GATED)
    with pytest.raises(InputError, match="in use by run 1"):
        sets.delete(sets.get("crp"), with_runs=True)
    rig.open_gate()
    assert rig.ended(id).status == "done"
    sets.delete(sets.get("crp"), with_runs=True)
    with pytest.raises(InputError, match="no set"):
        rig.project.runs.submit(stale)
    assert is_sound(rig.project.path)


@pytest.mark.parametrize("umask", [0o077, 0o002])
def test_files_are_as_readable_as_the_umask_says(rig, umask):
    before = os.umask(umask)
    try:
        id = rig.start(GATED)
    finally:
        os.umask(before)
    until(lambda: rig.has_saved_motifs(id))
    rig.kill(SUPERVISOR), rig.kill(WORKER)
    paths = list(rig.project.path.parent.rglob("*"))
    assert len(paths) >= 9
    for path in paths:
        assert stat.S_IMODE(path.stat().st_mode) == (0o777 if path.is_dir() else 0o666) & ~umask, path


def test_two_threads_may_stage_jobs_of_one_set(rig, monkeypatch):
    """As the supervisor does with a local job and one for SLURM."""
    queue, writes = rig.project.job_queue, []
    rig.queue(count=2)
    queue.home.mkdir()

    def write_slowly(path, data):
        writes.append(path)
        time.sleep(0.2)
        write_atomically(path, data)

    monkeypatch.setattr("motiftui.project.jobs.staging.write_atomically", write_slowly)
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda entry: queue.stage(entry, 1), queue.active()))
    assert len(writes) == 1


def test_sets_of_the_same_letters_are_each_staged_with_their_own_kind(rig):
    project, kinds = rig.project, ["sequences", "promoters"]
    records = project.sets.records(rig.request().target)
    sets = [project.sets.add(NewSet(replace(records, kind=kind), kind, "", "")) for kind in kinds]
    project.runs.queue([Request.of("meme", info, {}) for info in sets], None, None)
    project.jobs.home.mkdir()
    for entry, kind in zip(project.job_queue.active(), kinds, strict=True):
        project.job_queue.stage(entry, 1)
        with (project.jobs.home / entry.directory(project.jobs.home).task().sets[""]).open("rb") as staged:
            assert unpack_sequences(staged).kind == kind
