"""The app and the commands, on a small project and a huge one.

`python -m tests.benchmarks.app FOLDER STEP...` keeps its projects in FOLDER. The steps are build, commands, screens,
busy and idle. A screen's time runs from the key to the last byte that the app sends, through a real pseudo-terminal.
"""

import statistics
import sys
import time
from pathlib import Path

import numpy as np
import pexpect

from motiftui.model.sites import make_sites
from motiftui.project.project import Project
from motiftui.project.results.runs import Request
from tests.benchmarks.timing import print_row, timed_command
from tests.data import SAMPLES
from tests.projects import crp_sites, finish, finished_run, motif_at, sample_project
from tests.ui.terminal import Terminal

MILLION, RUNS = 1_000_000, 10_000
KEYS = {
    "down": "\x1b[B",
    "end": "\x1b[F",
    "home": "\x1b[H",
    "pagedown": "\x1b[6~",
    "enter": "\r",
    "tab": "\t",
    "esc": "\x1b",
}
TOUR = [
    ("Runs: next row", "down"), ("Runs: next page", "pagedown"), ("Runs: last row", "end"), ("Runs: first row", "home"),
    ("a run's motifs", "enter"), ("a motif", "enter"), ("matrix", "tab"), ("sites", "tab"), ("sites: end", "end"),
    ("map", "tab"), ("map: next page", "pagedown"), ("sequences", "v"), ("sequences: next site", "]"), ("Sets", "1"),
    ("Sets: last row", "end"), ("new run", "n"), ("back", "esc"), ("Motifs", "3"), ("Motifs: sort", "s"), ("Jobs", "5"),
    ("Runs", "2"), ("mark", " "), ("mark", " "), ("Compare", "c"), ("Compare: a family", "down"), ("Runs again", "2"),
    ("Runs: sort", "s"), ("filter", "/"), ("filter: a letter", "g"),
]  # fmt: skip


def command(*words, project):
    return timed_command(sys.executable, "-m", "motiftui", *words, "--project", project)[0]


def build(folder):
    sample_project(folder / "small.db")
    project = sample_project(folder / "huge.db")
    rng, fasta = np.random.default_rng(1), folder / "million.fa"
    rows = np.frombuffer(b"ACGT", "S1")[rng.integers(4, size=(MILLION, 100), dtype=np.uint8)].view("S100").ravel()
    fasta.write_bytes(b"".join(b">peak_%d\n%s\n" % pair for pair in enumerate(rows.tolist())))
    command("import", fasta, project=project.path)
    crp, million = project.sets.get("crp"), project.sets.get("million")
    ids = project.runs.queue([Request.of("meme", crp, {"seed": seed}) for seed in range(RUNS)], None, None)
    finish(project, set(ids), [motif_at(project.sets.sequences(crp), crp_sites(project, crp))] * 3)
    starts = rng.integers(88, size=MILLION)
    motif = motif_at(project.sets.sequences(million), make_sites(range(MILLION), starts, starts + 12, 1, -4))
    for _ in range(2):
        finished_run(project, million, [motif])


def commands(folder):
    (folder / "import.db").unlink(missing_ok=True)
    fasta = folder / "million.fa"
    print_row("import, MB/s", fasta.stat().st_size / 1e6 / command("import", fasta, project=folder / "import.db"))
    for size in ("small", "huge"):
        for words in ("runs", "runs --json", "sets", "show 1", "compare 1 2"):
            print_row(size, words, min(command(*words.split(), project=folder / f"{size}.db") for _ in range(2)))
    run = ("run", "meme", SAMPLES / "crp.fa")
    print_row("run meme on crp.fa, warm", command(*run, project=folder / "import.db"))


def response(terminal, key=None, quiet=0.3):
    """Seconds from the key to the last byte."""
    start = last = time.perf_counter()
    if key:
        terminal.child.send(KEYS.get(key, key))
    try:
        while True:
            terminal.child.read_nonblocking(1 << 16, quiet if last > start else 3)
            last = time.perf_counter()
    except pexpect.TIMEOUT:
        return last - start


def opened(path, size=(160, 48)):
    start = time.perf_counter()
    terminal = Terminal(path, size=size)
    terminal.child.delaybeforesend = None
    terminal.child.expect("Status")
    seconds = time.perf_counter() - start
    response(terminal, quiet=1.5)
    return terminal, seconds


def screens(folder):
    for size in ("small", "huge"):
        terminal, seconds = opened(folder / f"{size}.db")
        print_row(size, "first screen", f"{1000 * seconds:.0f} ms")
        for label, key in TOUR if size == "huge" else ():
            print_row(size, label, f"{1000 * response(terminal, key):.0f} ms")
        terminal.child.close(force=True)


def busy(folder):
    """Moving through the runs while a search takes every core."""
    project = Project(folder / "small.db")
    run = project.runs.submit(Request.of("gibbs", project.sets.get("crp"), {"restarts": 10_000, "motifs": 20}))
    try:
        while not (progress := project.jobs.progress(run.id)) or progress.seconds < 0.5:
            time.sleep(0.1)
        terminal, _ = opened_on_runs(project)
        times = [response(terminal, key, 0.15) for key in "jjkk" * 10]
        assert project.runs.get(run.id).status == "running"
        print_row(
            "key with every core busy: median, worst", *(f"{1000 * f(times):.0f} ms" for f in (statistics.median, max))
        )
        terminal.child.close(force=True)
    finally:
        project.jobs.cancel([run.id])


def opened_on_runs(project):
    terminal = Terminal(project.path, size=(160, 48))
    terminal.child.delaybeforesend = None
    terminal.child.expect("Status")
    terminal.child.send("2" + KEYS["end"] + "kk")
    time.sleep(1)
    return terminal, response(terminal)


def idle(folder, seconds=10):
    terminal, _ = opened(folder / "huge.db")

    def used():
        return (
            sum(
                int(path.read_text().split()[0])
                for path in Path(f"/proc/{terminal.child.pid}/task").glob("*/schedstat")
            )
            / 1e9
        )

    before = used()
    sent = terminal.read(seconds)
    print_row("idle: share of a core, bytes sent", f"{(used() - before) / seconds:.2%}", len(sent))
    terminal.child.close(force=True)


if __name__ == "__main__":
    for step in sys.argv[2:]:
        {each.__name__: each for each in (build, commands, screens, busy, idle)}[step](Path(sys.argv[1]))
