"""A project with real supervisors and workers, the means to watch and kill them, and the promise to leave none."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from collections import namedtuple
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from unittest import mock

from motiftui.project.forms import ImportOptions
from motiftui.project.project import Project
from motiftui.project.results.analyses import request_analysis
from motiftui.project.results.runs import Request
from motiftui.project.sets.importing import import_text
from motiftui.workers.slurm.options import SlurmOptions
from tests.engines import ENGINE, private_engines, processes_with
from tests.workers.puppet.sitecustomize import QUICK

ROOT = Path(__file__).parents[2]
CRP = ROOT / "sample_data" / "crp.fa"
SUPERVISOR, WORKER = "motiftui.project.jobs.supervise", "motiftui.workers.worker"
FRONT = "motiftui"  # the app, a command, or the engine's child that runs one
_ROLES = {"motiftui-queue": SUPERVISOR, "motiftui-worker": WORKER, "motiftui-engine": ENGINE, "motiftui": FRONT}
PYTHON_PATH = [str(Path(__file__).parent / "puppet"), str(ROOT)]

Step = namedtuple("Step", "run pid threads")


def until(condition, seconds=90):
    """Its first true value. Counting the looks, not the clock, bears with a machine that stalls."""
    for _ in range(round(seconds / 0.02)):
        if value := condition():
            return value
        time.sleep(0.02)
    raise TimeoutError("It never happened.")


def is_sound(path):
    with closing(sqlite3.connect(path, timeout=60)) as connection:
        checks = [connection.execute(f"PRAGMA {check}_check").fetchall() for check in ("integrity", "foreign_key")]
    return checks == [[("ok",)], []]


class Rig:
    def __init__(self, folder, name):
        self.folder = folder
        (folder / name).mkdir()
        self.project = Project(folder / name / "motifs.db")

    def request(self, seed=QUICK, width=8, **values):
        sets = self.project.sets
        target = sets.find("crp") or import_text(sets, CRP.read_text(), ImportOptions(name="crp"))
        return Request.of("meme", target, {"seed": seed, "width": width, **values})

    def queue(self, seed=QUICK, count=1, slurm=None, **values):
        """Without waking the supervisor."""
        options = None if slurm is None else SlurmOptions.parse(slurm)
        return self.project.runs.queue([self.request(seed, **values)] * count, None, options)

    def queue_analysis(self, behaviour=QUICK, slurm=None, destination=None):
        """Without waking the supervisor."""
        request = request_analysis(self.project, "similar", {"motifs": "jaspar:CTCF", "top": behaviour})
        options = None if slurm is None else SlurmOptions.parse(slurm)
        return self.project.results.queue(request, None, options, destination)

    def analysed(self, id):
        self.supervise_until(lambda: not self.project.results.get(id).active)
        return self.project.results.get(id)

    def start(self, seed=QUICK, **values):
        """One run, once its search has begun."""
        (id,) = self.queue(seed, **values)
        self.supervise_until(lambda: id in [step.run for step in self.steps("began")])
        return id

    def supervise_until(self, condition, project=None):
        return until(lambda: (project or self.project).jobs.ensure_supervisor() or condition())

    def ended(self, id, project=None):
        runs = (project or self.project).runs
        self.supervise_until(lambda: not runs.get(id).active, project)
        return runs.get(id)

    def drained(self):
        self.supervise_until(lambda: not self.project.job_queue.in_flight())
        return self.project.runs.all()

    def has_saved_motifs(self, id):
        return self.project.jobs.directory(id).outcome("found")

    def open_gate(self):
        (self.folder / "gate").touch()

    def steps(self, kind):
        lines = (self.folder / "steps").read_text().splitlines() if (self.folder / "steps").exists() else []
        return [Step(*map(int, line.split()[1:])) for line in lines if line.startswith(kind)]

    def command(self, *words, prefix=(), **settings):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | settings
        words = [*prefix, sys.executable, "-P", "-m", "motiftui", *words, "--project", self.project.path]
        return subprocess.Popen(list(map(str, words)), cwd=self.folder, **settings)

    def processes(self, role=""):
        """Only those that this rig started, however indirectly: they carry its folder in their environment.

        With no role, all but the warm engine.
        """
        found = processes_with("PUPPET_FOLDER", self.folder)
        roles = {pid: _role(words, name) for pid, (words, name) in found.items()}
        return [pid for pid, each in roles.items() if (each == role if role else each != ENGINE)]

    def kill(self, role="", pids=None):
        pids = self.processes(role) if pids is None else pids
        for pid in pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        until(lambda: not any(map(_alive, pids)))
        return pids


def _role(words, name):
    """By its name, since every child of the engine has the engine's command line."""
    return _ROLES.get(name) or next((role for role in _ROLES.values() if role in words), None)


def _alive(pid):
    try:  # its files stay open until its last thread has gone
        return len(os.listdir(f"/proc/{pid}/task")) > 1 or "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


@contextmanager
def rigged(folder, name="project"):
    made = Rig(folder, name)
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM_", "SBATCH_"))}
    added = {"PUPPET_FOLDER": str(folder), "PYTHONPATH": os.pathsep.join(PYTHON_PATH), "MOTIFTUI_CORES": "2"}
    with mock.patch.dict(os.environ, kept | added, clear=True), private_engines():
        try:
            yield made
        finally:
            while made.kill() + made.kill(ENGINE):
                pass
