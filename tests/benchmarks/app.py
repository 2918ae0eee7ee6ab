"""The app and the commands, on a small project and a huge one.

`python -m tests.benchmarks.app FOLDER STEP...` keeps its projects in FOLDER. The steps are build, commands, screens,
build_results, results, busy and idle; busy needs both builds. A screen's time runs from the key to the last byte that
the app sends, through a real pseudo-terminal. Beside it stands the app's own CPU time.
"""

import statistics
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import numpy as np
import pexpect

from motiftui.analyses.running import pack_result
from motiftui.formats.motifs.dialects.meme import write_meme
from motiftui.formats.motifs.libraries import load_library
from motiftui.model.sites import make_sites
from motiftui.project.project import Project
from motiftui.project.results.analyses import analyse_here, request_analysis
from motiftui.project.results.runs import Request
from motiftui.workers.directory import Outcome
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
    "right": "\x1b[C",
}
TOUR = [
    ("Runs: next row", "down"), ("Runs: next page", "pagedown"), ("Runs: last row", "end"), ("Runs: first row", "home"),
    ("a run's motifs", "enter"), ("a motif", "enter"), ("matrix", "tab"), ("sites", "tab"), ("sites: end", "end"),
    ("map", "tab"), ("map: next page", "pagedown"), ("sequences", "v"), ("sequences: next site", "]"), ("Sets", "1"),
    ("Sets: last row", "end"), ("new run", "n"), ("back", "esc"), ("Motifs", "3"), ("Motifs: sort", "s"), ("Jobs", "5"),
    ("Runs", "2"), ("mark", " "), ("mark", " "), ("Compare", "c"), ("Compare: a family", "down"), ("Runs again", "2"),
    ("Runs: sort", "s"), ("filter", "/"), ("filter: a letter", "g"),
]  # fmt: skip

# Each analysis's words, and the keys that follow Enter on it. Each but study has about 10,000 rows or motifs, or more.
TOY = SAMPLES / "toy"
ANALYSES = {
    "enrich jaspar blood brain liver muscle": "right right down pagedown s / g a esc",
    "enrich LIBRARY chip": "right down pagedown s / g a esc",
    "scan jaspar:vertebrates chip": "down pagedown s / g a esc enter esc right",
    "presence jaspar:vertebrates chip": "down pagedown s right",
    "identify jaspar:GATA2,jaspar:CTCF,jaspar:KLF4,jaspar:SOX2 --top 10000": "down pagedown s",
    "central LIBRARY chip": "down pagedown s",
    "cluster LIBRARY": "down pagedown enter down esc",
    "spacing jaspar:GATA2 chip --against LIBRARY": "down pagedown right",
    f"variants LIBRARY {TOY / 'variants.vcf'} --genome {TOY / 'genome.fa.gz'}": "down pagedown s",
    "study chip": "down enter esc right",
}
# A project, the keys that lead to a list, and those that are timed.
BUSY = {
    "moving through 10,000 runs": ("huge.db", "2 down down", "j j k k " * 5),
    "paging through them": ("huge.db", "2", "pagedown " * 10),
    "filtering them": ("huge.db", "2 /", "c r p \x7f \x7f \x7f " * 2),
    "moving through a result": ("results.db", "6 enter right right", "j " * 20),
    "filtering it": ("results.db", "6 enter right right /", "g a t \x7f \x7f \x7f " * 2),
}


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


def build_results(folder):
    """One result of each kind, after 10,000 small ones."""
    project = sample_project(folder / "results.db")
    peaks = [TOY / "chip.narrowPeak", *sorted(TOY.glob("tissues/*.bed"))]
    command("import", *peaks, "--genome", TOY / "genome.fa.gz", project=project.path)
    request = request_analysis(project, "evaluate", {"run": "3"})
    packed = pack_result("evaluate", analyse_here(project, request))
    with project._store.writing():
        for _ in range(RUNS):
            project.results.keep(request, None, Outcome("done", headline="6 found", packed=packed))
    library = write_library(folder / "library.meme")
    for words in reversed(ANALYSES):
        command(*(library if word == "LIBRARY" else word for word in words.split()), "--json", project=project.path)


def write_library(path, count=10_000):
    """JASPAR's matrices again and again, each time with noise."""
    rng = np.random.default_rng(1)
    motifs = [
        replace(motif, id=f"M{number}", matrix=np.array([rng.dirichlet(50 * row + 0.1) for row in motif.matrix]))
        for number, motif in zip(range(count), cycle(load_library("jaspar").motifs))
    ]
    path.write_text("".join(write_meme(motifs)))
    return path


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
            print_row(size, label, *measure(terminal, key))
        terminal.child.close(force=True)


def results(folder):
    terminal, _ = opened(folder / "results.db")
    for key in ["6", "pagedown", "/", "e", "esc", "home"]:
        print_row("Results", key, *measure(terminal, key))
    for words, keys in ANALYSES.items():
        for key in ["enter", *keys.split()]:
            print_row(" ".join(words.split()[:2]), key, *measure(terminal, key))
        for key in ("esc", "down"):
            response(terminal, key)
    terminal.child.close(force=True)


def measure(terminal, key):
    before, seconds = cpu_seconds(terminal), response(terminal, key, 0.5)
    return f"{1000 * seconds:.0f} ms", f"{1000 * (cpu_seconds(terminal) - before):.0f} ms of CPU"


def cpu_seconds(terminal):
    threads = Path(f"/proc/{terminal.child.pid}/task").glob("*/schedstat")
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def busy(folder):
    """Keys in long lists while a search takes every core."""
    for label, (file, start, keys) in BUSY.items():
        terminal, _ = opened(folder / file)
        for key in start.split():
            response(terminal, key, 0.5)
        with searching(Project(folder / "small.db")):
            times = [response(terminal, key, 0.15) for key in keys.split()]
        figures = (f"{1000 * summary(times):.0f} ms" for summary in (statistics.median, max))
        print_row(f"{label}, with every core busy: median, worst", *figures)
        terminal.child.close(force=True)


@contextmanager
def searching(project):
    run = project.runs.submit(Request.of("gibbs", project.sets.get("crp"), {"restarts": 10_000, "motifs": 20}))
    try:
        while not (progress := project.jobs.progress(run.id)) or progress.seconds < 0.5:
            time.sleep(0.1)
        yield
        assert project.runs.get(run.id).status == "running"
    finally:
        project.jobs.cancel([run.id])


def idle(folder, seconds=10):
    terminal, _ = opened(folder / "huge.db")
    before = cpu_seconds(terminal)
    sent = terminal.read(seconds)
    print_row("idle: share of a core, bytes sent", f"{(cpu_seconds(terminal) - before) / seconds:.2%}", len(sent))
    terminal.child.close(force=True)


STEPS = (build, build_results, commands, screens, results, busy, idle)

if __name__ == "__main__":
    for step in sys.argv[2:]:
        {each.__name__: each for each in STEPS}[step](Path(sys.argv[1]))
