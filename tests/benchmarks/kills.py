"""Kill the app, commands, supervisors and workers at 200 random moments, and see that nothing is lost or made up.

The searches are puppets (tests/workers/puppet), which note what really happened to each run.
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
from tests.workers.rig import FRONT, SUPERVISOR, WORKER, is_sound, rigged, until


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
        if not front or front.poll() is not None:
            words = chance.choice([("open",), ("sweep", "meme", "crp", "--vary", "width=6..9", "--seed", SLOW)])
            front = rig.command(*words, stdin=terminal, stdout=terminal, stderr=subprocess.STDOUT)
        time.sleep(chance.expovariate(2))
        with suppress(BlockingIOError):
            os.read(screen, 1 << 20)
        if chance.random() < 0.3:  # aim at the middle of a transaction, if one comes soon
            _await_write(rig.project.path)
        kind = chance.choice([FRONT, SUPERVISOR, WORKER])
        if pids := rig.processes(kind):
            (pid,) = rig.kill(pids=[chance.choice(pids)])
            tally[kind] += 1
            killed_workers |= {pid} if kind == WORKER else set()
        rig.project.jobs.ensure_supervisor()
    front.kill(), front.wait()
    os.close(screen), os.close(terminal)
    until(lambda: rig.project.jobs.ensure_supervisor() or not rig.project.run_queue.in_flight(), 600)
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
    runs = rig.project.runs.all()
    for run in runs:
        motifs = [(each.motif.consensus, len(each.motif.sites)) for each in rig.project.motifs.of_run(run.id)]
        expected = [("A" * run.parameters["width"], 100_000 if run.parameters["seed"] == LARGE else 1)]
        if began[run.id] > 1:
            yield f"run {run.id} ran twice"
        if run.status == "done" and (run.id not in ended or motifs != expected):
            yield f"run {run.id} passes for done"
        if run.status != "done" and (run.id in saved | spared or run.status != "interrupted"):
            yield f"run {run.id} was lost: {run.status}, {run.error}"
    if sum(run.status != "done" for run in runs) > len(killed_workers):
        yield "more runs were interrupted than workers were killed"


def main():
    with tempfile.TemporaryDirectory() as folder, rigged(Path(folder)) as rig:
        tally = Counter()
        faults = faults_after_kills(rig, 200, 0, tally)
        print_row("kills", dict(tally))
        print_row("runs", rig.project.runs.status_counts())
        print_row("faults", faults or "none")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
