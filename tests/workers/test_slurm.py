"""Runs through a real single-node SLURM, whose arrays hold at most three jobs."""

import os

import pytest

from motiftui.project.documents.runs import run_document
from tests.cluster import MISSING, cluster
from tests.workers.puppet.sitecustomize import GATED, HUNGRY
from tests.workers.rig import ROOT, SUPERVISOR, until

pytestmark = pytest.mark.skipif(bool(MISSING), reason="SLURM is not installed (Debian: slurm-wlm and munge)")


@pytest.fixture(scope="module")
def running_cluster():
    with cluster(array_size=3) as made:
        yield made


@pytest.fixture
def slurm(running_cluster, rig):
    os.environ.update(running_cluster.environment, MOTIFTUI_SLURM_POLL="0.3")
    yield running_cluster
    rig.kill(SUPERVISOR)
    running_cluster.empty()


@pytest.mark.parametrize("rig", ["it's 100%j $(here)"], indirect=True)
def test_a_sweep_loses_and_repeats_nothing_when_its_supervisor_is_killed(rig, slurm):
    before = set(slurm.jobs("--states=all"))
    ids = rig.queue(count=5, slurm={})
    for progress in (slurm.jobs, lambda: rig.steps("began")):
        rig.supervise_until(progress)
        rig.kill(SUPERVISOR)
    runs = rig.drained()
    assert [run.status for run in runs] == ["done"] * 5
    assert sorted(step.run for step in rig.steps("began")) == ids
    assert sorted(set(slurm.jobs("--states=all")) - before) == sorted(run.job for run in runs)
    assert any("_" in run.job for run in runs)


def test_the_same_seed_gives_the_same_motifs_here_and_there(rig, slurm):
    os.environ["PYTHONPATH"] = str(ROOT)  # the real algorithm
    here = rig.ended(*rig.queue(seed=7, motifs=2))
    there = rig.ended(*rig.queue(seed=7, motifs=2, slurm={"cores": 2}))
    assert (here.status, here.motif_count) == ("done", 2)
    assert run_document(rig.project, there)["motifs"] == run_document(rig.project, here)["motifs"]


@pytest.mark.parametrize("rig", ["back\\slash"], indirect=True)
def test_progress_and_results_need_nothing_left_running_on_the_login_node(rig, slurm):
    id = rig.start(GATED, slurm={})
    until(lambda: rig.project.runs.get(id).status == "running")
    rig.kill(SUPERVISOR)
    until(lambda: (progress := rig.project.jobs.progress(id)) and progress.stage == "half way")
    (worker,) = rig.steps("began")
    assert str(rig.project.path) not in [os.path.realpath(entry) for entry in os.scandir(f"/proc/{worker.pid}/fd")]
    rig.open_gate()
    until(lambda: not slurm.jobs())
    rig.project.jobs.ensure_supervisor()
    assert rig.project.runs.get(id).status == "done"


def test_cancel_keeps_the_motifs_found_and_takes_only_its_own_jobs(rig, slurm):
    ids = rig.queue(GATED, count=3, slurm={"cores": 2})
    (first,) = rig.supervise_until(lambda: rig.steps("began"))
    waiting, spared = (id for id in ids if id != first.run)
    rig.project.jobs.cancel([waiting])
    assert (rig.ended(waiting).status, rig.ended(waiting).motif_count) == ("cancelled", 0)
    assert sorted(slurm.jobs()) == sorted(run.job for run in rig.project.runs.many([first.run, spared]))
    rig.project.jobs.cancel(ids)
    assert (rig.ended(first.run).status, rig.ended(first.run).motif_count) == ("cancelled", 1)
    until(lambda: not slurm.jobs())


def test_a_job_that_is_refused_or_must_wait_says_why(rig, slurm):
    asks = [{"partition": "nowhere"}, {"memory": "9T"}, {"time": "3:00:00"}]
    causes = ["Invalid partition name", "Memory specification can not be satisfied", "PartitionTimeLimit"]
    for id, cause in zip([rig.queue(slurm=ask)[0] for ask in asks], causes, strict=True):
        assert rig.ended(id).status == "failed"
        assert cause in rig.ended(id).error
    ids = rig.queue(count=2, slurm={"partition": "closed"})
    assert "PartitionDown" in rig.supervise_until(lambda: rig.project.jobs.progress(ids[0])).stage
    rig.project.jobs.cancel(ids)
    rig.drained()
    assert slurm.jobs() == []


def test_an_array_cancelled_with_scancel_shows_as_cancelled(rig, slurm):
    rig.queue(count=2, slurm={"partition": "closed"})
    slurm.ask("scancel", rig.supervise_until(slurm.jobs)[0].partition("_")[0])
    assert all(run.status == "cancelled" and "outside motiftui" in run.error for run in rig.drained())


def test_a_job_that_outgrows_its_memory_says_so(rig, slurm):
    run = rig.ended(*rig.queue(HUNGRY, slurm={"memory": "200M"}))
    assert run.status == "failed"
    assert "ran out of memory (it asked for 200M)" in run.error


def test_a_lost_node_says_so_and_the_motifs_found_are_kept(rig, slurm):
    id = rig.start(GATED, slurm={})
    until(lambda: rig.has_saved_motifs(id))
    slurm.ask("scontrol", "update", "NodeName=node", "State=DOWN", "Reason=test")
    try:
        run = rig.ended(id)
    finally:
        slurm.ask("scontrol", "update", "NodeName=node", "State=RESUME")
    assert (run.status, run.motif_count) == ("interrupted", 1)
    assert "node failed" in run.error


def test_an_analysis_shares_an_array_with_a_run_of_the_same_id(rig, slurm):
    (run,), analysis = rig.queue(slurm={}), rig.queue_analysis(slurm={})
    kept = rig.analysed(analysis)
    assert (run, kept.status, rig.ended(run).status) == (analysis, "done", "done")
    assert kept.job not in (None, rig.ended(run).job)
    assert rig.project.results.load(kept).queries[0].query.name == "CTCF"
