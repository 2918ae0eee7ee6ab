"""SLURM at sites, and in troubles, that one real node cannot show. Its commands are stand-ins."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from motiftui.model.errors import InputError, ParameterError
from motiftui.project.project import Project
from motiftui.project.store import Store, job_queries
from motiftui.workers.slurm.jobs import SlurmJobs
from motiftui.workers.slurm.options import SlurmOptions
from tests.workers.rig import SUPERVISOR, until

RULES = {"array size": 1001, "submit limit": 10_000, "accounts": None, "down": False, "mishaps": []}


class Site:
    """The supervisor's work on SLURM is done here, a step at a time."""

    def __init__(self, rig):
        self.rig, self.file, self.supervising = rig, rig.folder / "slurm.json", None
        self.file.write_text(json.dumps(RULES | {"jobs": {}, "last id": 100}))
        rig.project.jobs.home.mkdir()

    def set(self, changes):
        self.file.write_text(json.dumps(json.loads(self.file.read_text()) | changes))

    @property
    def jobs(self):
        return json.loads(self.file.read_text())["jobs"]

    def calls(self, command):
        path = Path(f"{self.file}.calls")
        calls = map(json.loads, path.read_text().splitlines() if path.exists() else [])
        return [call for call in calls if call["command"] == command]

    def step_until(self, condition):
        self.supervising = self.supervising or SlurmJobs(self.rig.project.job_queue)
        return until(lambda: self.supervising.step() or condition())

    def send(self, count=1, **options):
        ids = self.rig.queue(count=count, slurm=options)
        self.step_until(lambda: all(run.job for run in self.rig.project.runs.many(ids)))
        return self.rig.project.runs.many(ids)

    def drained(self):
        self.step_until(lambda: not self.rig.project.job_queue.in_flight())
        return self.rig.project.runs.all()

    def polled(self, times):
        wanted = len(self.calls("squeue")) + times
        self.step_until(lambda: len(self.calls("squeue")) >= wanted)

    def run_script(self, job):
        array, _, place = job.partition("_")
        names = {"SLURM_ARRAY_JOB_ID": array, "SLURM_ARRAY_TASK_ID": place} if place else {"SLURM_JOB_ID": job}
        subprocess.run(["sh"], input=self.jobs[job]["script"], text=True, env=os.environ | names, check=True)

    def start_elsewhere(self, run, output="", silence=0):
        """Leave what a worker on another host would."""
        directory = self.rig.project.jobs.directory(run.id).path
        (directory / "claim").write_text("a-compute-node")
        os.utime(directory / "claim", (time.time() - silence,) * 2)
        (next(directory.parent.glob("batch-*")) / f"{run.job}.out").write_text(output)


@pytest.fixture
def site(rig):
    (folder := rig.folder / "bin").mkdir()
    for name in ("sbatch", "squeue", "sacct", "scancel"):
        (folder / name).write_text(f"#!{sys.executable} -IS\n{Path(__file__).with_name('stand_in.py').read_text()}")
        (folder / name).chmod(0o755)
    os.environ.update(PATH=f"{folder}:{os.environ['PATH']}", MOTIFTUI_SLURM_POLL="0.1")
    return Site(rig)


@pytest.mark.parametrize(
    "values",
    [
        *({"time": time} for time in ("0", "0:00", "1h", "1:2:3:4", "-5", "1-", "٣", "1\n#SBATCH --x")),
        *({"memory": memory} for memory in ("4", "0G", "4.5G", "4 G", "lots")),
        *({"partition": "a b"}, {"account": "a\0"}, {"cores": 0}),
    ],
)
def test_bad_options_are_refused_by_name(values):
    with pytest.raises(ParameterError) as refusal:
        SlurmOptions.parse(values)
    assert refusal.value.parameter in values


def test_options_reach_sbatch_and_the_login_nodes_settings_do_not(site):
    unwanted = ["SLURM_MEM_PER_CPU", "SLURM_ARRAY_TASK_ID", "SBATCH_WAIT", "SQUEUE_PARTITION", "MOTIFTUI_CORES"]
    os.environ.update(dict.fromkeys([*unwanted, "SBATCH_QOS"], "1"))
    site.send(2, partition="a,b", account="$(lab)", time="1-12", memory="2gb", cores=3)
    site.send(memory="default")
    first, second = site.calls("sbatch")
    asked = {"--partition=a,b", "--account=$(lab)", "--time=1-12", "--mem=2G", "--cpus-per-task=3", "--array=0-1"}
    assert asked <= set(first["words"])
    assert not any(word.startswith(("--mem", "--array", "--partition")) for word in second["words"])
    assert {*unwanted, "SBATCH_QOS"} & set(first["environment"]) == {"SBATCH_QOS"}
    assert site.rig.project.runs.slurm_options().memory == "default"


@pytest.mark.parametrize("rig", ['it\'s $(touch x) `a` "b" %j\\\n#SBATCH é'], indirect=True)
def test_each_task_runs_its_own_run_once_and_a_path_stays_text(site):
    first, second = site.send(2)
    site.run_script(second.job), site.run_script(second.job)
    site.step_until(lambda: site.rig.project.runs.get(second.id).status == "done")
    assert [step.run for step in site.rig.steps("began")] == [second.id]
    assert site.rig.project.runs.get(first.id).status == "queued"


@pytest.mark.parametrize("limit", [0, 4])
def test_arrays_shrink_to_what_the_site_allows(site, limit):
    site.set({"array size": limit})
    assert sorted(run.job for run in site.send(11)) == sorted(site.jobs)


def test_a_sweep_is_fed_in_under_a_submit_limit(site):
    site.set({"submit limit": 5})
    site.rig.queue(count=12, slurm={})
    while len(site.jobs) < 12:
        site.step_until(lambda: any(job["state"] == "PENDING" for job in site.jobs.values()))
        site.polled(2)
        site.set({"jobs": {id: job | {"state": "TIMEOUT"} for id, job in site.jobs.items()}})
    runs = site.drained()
    assert sorted(run.job for run in runs) == sorted(site.jobs)
    assert all("time limit" in run.error for run in runs)


def test_a_limit_is_waited_out_only_while_the_user_has_jobs_that_may_end(site):
    site.set({"submit limit": 0, "jobs": {"7": {"state": "RUNNING", "reason": "None", "name": "other|work"}}})
    site.rig.queue(count=30, slurm={})
    site.polled(3)
    assert site.rig.project.runs.status_counts() == {"queued": 30}
    assert len(site.calls("sbatch")) < 10
    site.set({"jobs": {}})
    assert all(run.error.startswith("SLURM refused the job: QOSMaxSubmit") for run in site.drained())


def test_a_machine_without_slurm_says_so(site):
    os.environ["PATH"] = str(site.rig.folder / "nowhere")
    site.rig.queue(slurm={})
    assert "sbatch cannot be run here" in site.drained()[0].error


@pytest.mark.parametrize(
    ("mishap", "calls"),
    [
        ("kills its caller, and lingers", 1),
        ("kills its caller, and dies", 1),
        ("kills its caller, and dies unheard", 2),
        ("times out", 1),
        ("times out unheard", 2),
    ],
)
def test_no_job_is_lost_or_repeated_whatever_befalls_sbatch(site, mishap, calls):
    site.set({"mishaps": [mishap]})
    site.rig.queue(count=3, slurm={})
    if "kills" in mishap:
        site.rig.project.jobs.ensure_supervisor()
        until(lambda: site.calls("sbatch") and not site.rig.processes(SUPERVISOR))
    if "lingers" in mishap:
        site.polled(4)
        site.rig.open_gate()
    site.step_until(lambda: all(run.job for run in site.rig.project.runs.all()))
    assert [run.job for run in site.rig.project.runs.all()] == list(site.jobs)
    assert len(site.calls("sbatch")) == calls


def test_a_run_whose_supervisor_died_just_before_sbatch_is_sent(site):
    site.rig.queue(slurm={})
    site.rig.project.job_queue.record_jobs([(site.rig.project.jobs.active()[0], "")])
    site.step_until(lambda: site.jobs)


def test_an_sbatch_that_never_answers_is_given_up_on(site):
    site.set({"mishaps": ["times out unheard"] * 9})
    site.rig.queue(slurm={})
    assert "Socket timed out" in site.drained()[0].error


STEP = "slurmstepd: error: *** JOB 101 ON node CANCELLED AT 2025-01-01T00:00:00"


@pytest.mark.parametrize(
    ("queue", "accounts", "output", "status", "cause"),
    [
        ("TIMEOUT", None, "", "failed", "time limit (it asked for 1:00:00)"),
        ("OUT_OF_MEMORY", None, "", "failed", "out of memory (it asked for 4G)"),
        ("NODE_FAIL", None, "", "interrupted", "node failed"),
        ("PREEMPTED", None, "", "interrupted", "preempted"),
        ("FAILED", None, "Killed\nThe worker ended with status 137.", "failed", "ran out of memory"),
        ("FAILED", None, "python: not found\nThe worker ended with status 127.", "failed", "python: not found"),
        (None, "NODE_FAIL", "", "interrupted", "node failed"),
        (None, "CANCELLED by 1000", "", "cancelled", "outside motiftui"),
        (None, "RUNNING", f"{STEP} DUE TO TIME LIMIT ***", "failed", "time limit"),
        (None, None, f"{STEP} DUE TO NODE FAILURE, SEE SLURMCTLD LOG ***", "interrupted", "node failed"),
        (None, None, "slurmstepd: error: Detected 1 oom_kill event in StepId=101.batch.", "failed", "out of memory"),
        (None, None, "", "interrupted", "node may have been lost"),
    ],
)
def test_a_job_that_leaves_no_result_shows_its_cause(site, queue, accounts, output, status, cause):
    (run,) = site.send()
    site.start_elsewhere(run, output, silence=1000)
    jobs = {run.job: site.jobs[run.job] | {"state": queue}} if queue else {}
    site.set({"jobs": jobs, "accounts": accounts and {run.job: accounts}})
    (run,) = site.drained()
    assert run.status == status
    assert cause in run.error
    assert output in site.rig.project.runs.report(run).log


def test_a_heartbeat_or_a_late_result_outweighs_a_queue_that_has_forgotten(site):
    beating, late = site.send(2)
    site.start_elsewhere(beating)
    jobs = site.jobs
    site.set({"jobs": {}})
    os.environ["MOTIFTUI_SLURM_POLL"], site.supervising = "5", None
    (site.rig.project.jobs.home / "slurm-polled").unlink(missing_ok=True)
    site.polled(1)
    assert site.rig.project.runs.status_counts() == {"running": 1, "queued": 1}
    site.set({"jobs": jobs})
    site.run_script(late.job)
    site.step_until(lambda: site.rig.project.runs.get(late.id).status == "done")


def test_an_id_that_has_gone_to_another_job_is_not_taken_for_ours(site):
    _, cancelled = site.send(2)
    site.set({"jobs": {id: job | {"name": "another", "state": "RUNNING"} for id, job in site.jobs.items()}})
    job_queries.request_cancel(Store(site.rig.project.path, InputError, 60), "run", [cancelled.id])
    assert "left the queue without starting" in site.drained()[0].error
    assert site.calls("scancel") == []


def test_an_outage_ends_no_run_and_does_not_stop_a_cancel(site):
    (run,) = site.send()
    site.set({"down": True})
    site.polled(4)
    assert "does not answer" in site.rig.project.jobs.progress(run.id).stage
    site.rig.project.jobs.cancel([run.id])
    assert site.rig.ended(run.id).status == "cancelled"


def test_runs_queued_during_an_outage_wait_and_are_then_sent_once(site):
    site.set({"down": True})
    ids = site.rig.queue(count=30, slurm={})
    site.polled(5)
    assert site.rig.project.runs.status_counts() == {"queued": 30}
    assert len(site.calls("sbatch")) == 1
    assert "does not answer" in site.rig.project.jobs.progress(ids[0]).stage
    site.set({"down": False})
    site.step_until(lambda: all(run.job for run in site.rig.project.runs.many(ids)))
    assert len(site.jobs) == 30


@pytest.mark.parametrize(
    "message",
    [
        "Slurm backup controller in standby mode",
        "Rate limit exceeded, please retry later",
        "MaxJobCount limit reached",
        "Resource temporarily unavailable",
    ],
)
def test_a_passing_trouble_of_the_cluster_fails_no_run(site, message):
    site.set({"mishaps": [f"says {message}"] * 4})
    (run,) = site.send()
    assert (run.status, len(site.jobs), len(site.calls("sbatch"))) == ("queued", 1, 5)


def test_polling_keeps_its_pace_however_often_supervisors_come_and_go(site):
    os.environ["MOTIFTUI_SLURM_POLL"] = "3600"
    site.send(50)
    for _ in range(20):
        SlurmJobs(site.rig.project.job_queue).step()
    assert [len(site.calls(command)) for command in ("sbatch", "squeue", "sacct")] == [1, 1, 0]


def test_a_slow_scheduler_does_not_hold_up_local_runs(site):
    site.set({"mishaps": ["lingers"]})
    site.rig.queue(slurm={})
    site.rig.supervise_until(lambda: site.calls("sbatch"))
    assert site.rig.ended(*site.rig.queue()).status == "done"


def test_a_copy_of_the_project_leaves_the_originals_jobs_alone(site):
    site.send(2)
    site.rig.queue(slurm={})
    copy = Project(shutil.copytree(site.rig.project.path.parent, site.rig.folder / "copy") / "motifs.db")
    copy.jobs.cancel([1])
    assert [run.status for run in copy.runs.all()] == ["cancelled", "interrupted", "interrupted"]
    assert (len(site.calls("sbatch")), site.calls("scancel")) == (1, [])


def test_a_node_with_another_cpu_compiles_kernels_of_its_own(tmp_path):
    (tmp_path / "tiny.py").write_text("from motiftui.kernels.jit import kernel\nassert kernel(lambda x: x + 1)(1) == 2")
    environment = os.environ | {"MOTIFTUI_CACHE": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[2])}
    for cpu in ({}, {"NUMBA_CPU_NAME": "generic"}):
        subprocess.run([sys.executable, tmp_path / "tiny.py"], env=environment | cpu, check=True)
    assert len(list(tmp_path.rglob("*.kernel"))) == 2
