"""What it costs to run many small searches: `python -m tests.benchmarks.sweep [overhead cancel ...]`."""

import os
import sys
import tempfile
import time
from pathlib import Path

from motiftui.project.documents.runs import run_document
from motiftui.project.results.sweeps import plan
from motiftui.workers.slurm.options import SlurmOptions
from tests.benchmarks.timing import print_row, timed
from tests.cluster import MISSING, cluster
from tests.workers.puppet.sitecustomize import FROZEN, GATED, SLOW
from tests.workers.rig import CRP, ROOT, SUPERVISOR, is_sound, rigged, until


def overhead(rig):
    """All that is not the search, on one core: start-up, staging, scoring, naming from JASPAR and storing."""
    os.environ.update(PYTHONPATH=str(ROOT), MOTIFTUI_CORES="1")
    rig.command("run", "meme", CRP, "--width", 8).communicate()  # compiles
    rig.kill()
    command = rig.command("sweep", "meme", "crp", "--motifs", 1, "--vary", "width=6..25", "--vary", "seed=1..10")
    seconds, _ = timed(command.communicate)
    runs = rig.project.runs.all()[1:]
    assert [run.status for run in runs] == ["done"] * 200
    print_row("200 runs: seconds in all, and overhead a run", seconds, (seconds - sum(r.seconds for r in runs)) / 200)


def cancel(rig):
    for seed, worker in ((GATED, "a worker that obeys"), (FROZEN, "a worker that hangs")):
        id = rig.start(seed)
        until(lambda id=id: rig.has_saved_motifs(id))
        time.sleep(0.1)
        seconds, _ = timed(lambda id=id: (rig.project.jobs.cancel([id]), rig.project.jobs.wait([id])))
        print_row(f"cancel of {worker}: seconds, motifs kept", seconds, rig.project.runs.get(id).motif_count)


def queue(rig, slurm=None):
    """Two workers each end a run every 0.3 s, with 20,000 behind them and `motiftui wait` watching."""
    seconds, ids = timed(rig.queue, SLOW, 20_000, slurm)
    print_row("queue 20,000 runs: seconds", seconds)
    rig.supervise_until(lambda: rig.project.jobs.progress(5000) if slurm else rig.steps("saved"))
    with rig.command("wait", ids[-1]) as waiting:
        time.sleep(1.5)
        pids = {"supervisor": rig.processes(SUPERVISOR)[0], "motiftui wait": waiting.pid}
        before = {name: _usage(pid)[0] for name, pid in pids.items()}
        time.sleep(6)
        for name, pid in pids.items():
            print_row(f"{name}: % of a core, MB", 100 * (_usage(pid)[0] - before[name]) / 6, _usage(pid)[1])
        waiting.kill()
    seconds, _ = timed(lambda: (rig.project.jobs.cancel(ids), rig.project.jobs.wait(ids)))
    print_row("cancel them all: seconds", seconds)


def slurm_queue(rig):
    """The same, with 5,000 of them waiting in SLURM's queue."""
    with cluster() as running:
        os.environ.update(running.environment)
        queue(rig, {"partition": "closed"})
        print_row("jobs left in SLURM", len(running.jobs()))


def slurm(rig):
    """The same sweep here and under SLURM, with the supervisor killed five times in the course of each."""
    os.environ["PYTHONPATH"] = str(ROOT)
    project, motifs = rig.project, []
    planned = plan(["meme", "gibbs"], [rig.request().target], {"motifs": 2}, ["width=8,14,22", "seed=1,2"])
    with cluster(array_size=5) as running:
        os.environ.update(running.environment)
        for options in (None, SlurmOptions()):
            sweep = project.sweeps.submit(planned, None, options)
            for left in (12, 10, 7, 5, 2):
                until(lambda left=left: project.jobs.ensure_supervisor() or len(project.jobs.active()) <= left, 600)
                rig.kill(SUPERVISOR)
            project.jobs.wait(project.runs.ids())
            motifs.append([run_document(project, run)["motifs"] for run in project.sweeps.runs(sweep)])
            print_row("under SLURM" if options else "here", project.sweeps.get(sweep.name).tally)
        print_row("jobs that SLURM saw", len(running.jobs("--states=all")))
    print_row(
        "runs with the same motifs", sum(bool(here) and here == there for here, there in zip(*motifs, strict=True))
    )
    assert is_sound(project.path)


def _usage(pid):
    """CPU seconds, and megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    ticks = int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK"), int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 1e6


if __name__ == "__main__":
    parts = {part.__name__: part for part in (overhead, cancel, queue, slurm_queue, slurm)}
    for name in sys.argv[1:] or parts:
        if MISSING and "slurm" in name:
            print(f"{name}: SLURM is not installed.")
            continue
        with tempfile.TemporaryDirectory() as folder, rigged(Path(folder)) as made:
            parts[name](made)
