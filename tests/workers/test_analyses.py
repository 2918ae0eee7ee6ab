"""Analyses as jobs, through real supervisors and workers."""

import json
import os
import shutil
import signal
import sqlite3
from contextlib import closing
from dataclasses import asdict

import numpy as np

from motiftui.project.results.analyses import request_analysis
from motiftui.workers.analysis import Destination
from motiftui.workers.permits import NOT_PERMITTED, permit_name
from tests.workers.puppet.sitecustomize import GATED
from tests.workers.rig import SUPERVISOR, WORKER, until


def begun(rig, id):
    rig.supervise_until(lambda: -id in [step.run for step in rig.steps("began")])
    return id


def test_an_analysis_waits_for_no_search_and_no_slow_analysis(rig):
    run = rig.start(GATED)
    slow = [begun(rig, rig.queue_analysis(GATED)) for _ in range(2)]
    assert rig.analysed(rig.queue_analysis()).status == "done"
    assert until(lambda: (progress := rig.project.jobs.progress(slow[0], "result")) and progress.stage == "half way")
    assert (run, slow[0]) == (1, 1)  # each kind counts for itself, and one's cancel spares the other
    rig.project.jobs.cancel([slow[0]], "result")
    assert rig.analysed(slow[0]).status == "cancelled"
    rig.open_gate()
    assert rig.ended(run).status == rig.analysed(slow[1]).status == "done"
    until(lambda: not rig.processes())
    assert os.listdir(rig.project.jobs.home) == ["supervisor.lock"]


def test_it_survives_a_hang_up_and_still_writes_its_file(rig):
    rig.request()  # makes the project
    command = rig.command("similar", "jaspar:CTCF", "--top", GATED, "-o", "out.json", start_new_session=True)
    until(lambda: rig.steps("began"))
    os.killpg(command.pid, signal.SIGHUP)
    command.communicate()
    rig.open_gate()
    until(lambda: rig.project.results.get("a1").status == "done")
    assert json.loads((rig.folder / "out.json").read_text())[0]["name"] == "CTCF"


def test_ctrl_c_cancels_it(rig):
    rig.request()
    command = rig.command("similar", "jaspar:CTCF", "--top", GATED, "-o", "out.json")
    until(lambda: rig.steps("began"))
    command.send_signal(signal.SIGINT)
    assert "a1 was cancelled" in command.communicate()[1]
    assert command.returncode == 1
    assert not (rig.folder / "out.json").exists()


def test_one_whose_every_process_died_is_interrupted_and_can_be_rerun(rig):
    id = begun(rig, rig.queue_analysis(GATED))
    rig.kill(SUPERVISOR), rig.kill(WORKER)
    assert rig.analysed(id).status == "interrupted"
    rig.open_gate()
    again = json.loads(rig.command("rerun", f"a{id}", "--json").communicate()[0])
    assert (again["id"], again["status"], again["result"][0]["name"]) == ("a2", "done", "CTCF")


def test_a_project_cannot_make_a_worker_write_a_file_that_its_user_did_not_ask_for(rig):
    def destination(name):
        return Destination("tsv", str(rig.folder / name), [], 0o077)

    asked, edited, copied = (rig.queue_analysis(destination=destination(name)) for name in ("asked", "b", "copied"))
    added = rig.queue_analysis()
    with closing(sqlite3.connect(rig.project.path)) as connection, connection:
        sql = "UPDATE results SET destination = ? WHERE id IN (?, ?)"
        connection.execute(sql, [json.dumps(asdict(destination("edited"))), edited, added])
    permit = rig.project.jobs.home / permit_name(rig.project.job_queue.entry(copied, "result").token)
    os.replace(shutil.copy(permit, rig.folder / "permit"), permit)
    assert [rig.analysed(id).error for id in (asked, edited, copied, added)] == [None, *[NOT_PERMITTED] * 3]
    assert {"asked", "b", "edited", "copied"} & set(os.listdir(rig.folder)) == {"asked"}
    assert (rig.folder / "asked").stat().st_mode & 0o777 == 0o600
    until(lambda: os.listdir(rig.project.jobs.home) == ["supervisor.lock"])


def test_a_run_keeps_its_model_for_the_analyses_of_it(rig):
    run = rig.ended(*rig.queue(width=9))
    request = request_analysis(rig.project, "evaluate", {"run": run.id})
    kept = rig.project.results.get(rig.project.results.queue(request))
    weights = rig.project.results.references(kept).runs["run"].model["weights"]
    assert weights.dtype == np.float32 and np.array_equal(weights, np.eye(9, 4))
