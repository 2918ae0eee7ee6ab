"""Analyses as jobs, through real supervisors and workers."""

import json
import os
import signal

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
