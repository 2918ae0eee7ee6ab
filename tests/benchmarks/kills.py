"""Kill the app, commands, supervisors, workers and engines at 200 random moments: nothing may be lost or made up.

The searches and analyses are puppets (tests/workers/puppet), which note what really happened to each job.
"""

import os
import pty
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from tests.benchmarks.timing import print_row
from tests.workers.puppet.sitecustomize import LARGE, QUICK, SLOW
from tests.workers.rig import ENGINE, FRONT, SUPERVISOR, WORKER, is_sound, rigged, until


def faults_after_kills(rig, kills, seed, tally=None):
    chance, tally = random.Random(seed), Counter() if tally is None else tally
    screen, terminal = pty.openpty()
    os.set_blocking(screen, False)
    rig.queue()
    rig.project.jobs.ensure_supervisor()
    front, killed_workers = None, set()
    while tally.total() < kills:
        if len(rig.project.jobs.active()) < 10:
            for _ in range(10):
                rig.queue(chance.choices([QUICK, SLOW, LARGE], [10, 10, 1])[0], width=chance.randrange(6, 20))
        while rig.project.jobs.count("result") < 4:
            rig.queue_analysis(chance.choices([QUICK, SLOW, LARGE], [5, 10, 1])[0])
        if not front or front.poll() is not None:
            sweep = ("sweep", "meme", "crp", "--vary", "width=6..9", "--seed", SLOW)
            words = chance.choice([("open",), sweep, ("similar", "jaspar:CTCF", "--top", SLOW)])
            front = rig.command(*words, stdin=terminal, stdout=terminal, stderr=subprocess.STDOUT)
        time.sleep(chance.expovariate(2))
        with suppress(BlockingIOError):
            os.read(screen, 1 << 20)
        if chance.random() < 0.3:  # aim at the middle of a transaction, if one comes soon
            _await_write(rig.project.path)
        kind = chance.choice([FRONT, FRONT, SUPERVISOR, SUPERVISOR, WORKER, WORKER, ENGINE])
        if pids := rig.processes(kind):
            (pid,) = rig.kill(pids=[chance.choice(pids)])
            tally[kind] += 1
            killed_workers |= {pid} if kind == WORKER else set()
        rig.project.jobs.ensure_supervisor()
    front.kill(), front.wait()
    os.close(screen), os.close(terminal)
    until(lambda: rig.project.jobs.ensure_supervisor() or not rig.project.job_queue.in_flight(), 600)
    return list(_faults(rig, killed_workers))


def _await_write(path):
    deadline = time.monotonic() + 0.4
    while not os.path.exists(f"{path}-journal") and time.monotonic() < deadline:
        time.sleep(0.0005)


def _faults(rig, killed_workers):
    if not is_sound(rig.project.path):
        yield "the project fails its integrity check"
    began = Counter(step.run for step in rig.steps("began"))
    ended, saved = ({step.run for step in rig.steps(kind)} for kind in ("ended", "saved"))
    spared = {step.run for step in rig.steps("began") if step.pid not in killed_workers}
    jobs = [(run.id, run, _is_whole_run) for run in rig.project.runs.all()]
    jobs += [(-kept.id, kept, _is_whole_result) for kept in rig.project.results.all()]
    for id, job, is_whole in jobs:
        if began[id] > 1:
            yield f"{job.title} ran twice"
        if job.status == "done" and (id not in ended or not is_whole(rig.project, job)):
            yield f"{job.title} passes for done"
        if job.status != "done" and (id in saved | spared or job.status != "interrupted"):
            yield f"{job.title} was lost: {job.status}, {job.error}"
    if began.keys() - {id for id, _, _ in jobs}:
        yield "a job that began is not in the project"
    if sum(job.status != "done" for _, job, _ in jobs) > len(killed_workers):
        yield "more jobs were interrupted than workers were killed"


def _is_whole_run(project, run):
    motifs = [(each.motif.consensus, len(each.motif.sites)) for each in project.motifs.of_run(run.id)]
    return motifs == [("A" * run.parameters["width"], 100_000 if run.parameters["seed"] == LARGE else 1)]


def _is_whole_result(project, kept):
    names = [each.query.name for each in project.results.load(kept).queries]
    return names == ["CTCF"] * (1000 if kept.parameters["top"] == LARGE else 1)


def main():
    with tempfile.TemporaryDirectory() as folder, rigged(Path(folder)) as rig:
        tally = Counter()
        faults = faults_after_kills(rig, 200, 0, tally)
        print_row("kills", dict(tally))
        print_row("runs", rig.project.runs.status_counts())
        print_row("analyses", dict(Counter(kept.status for kept in rig.project.results.all())))
        print_row("faults", faults or "none")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
