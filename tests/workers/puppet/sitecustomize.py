"""With this folder on PYTHONPATH, a worker's `meme` is a puppet: it needs no compiling, and does as its seed says.

So is `similar`, by its `top`. Each notes its steps in $PUPPET_FOLDER/steps, where an analysis's id is negative.
All else in the worker is real.
"""

import os
import sys
import time
from types import SimpleNamespace

QUICK, GATED, FROZEN, HUNGRY, LARGE, BROKEN, SLOW, COMPILING = range(1, 9)


def note(step, threads=0):
    kind, id, _ = os.path.basename(os.getcwd()).split("-")
    with open(f"{os.environ['PUPPET_FOLDER']}/steps", "a") as steps:
        steps.write(f"{step} {'-' * (kind == 'result')}{id} {os.getpid()} {threads}\n")


def analyse(options, inputs, context):
    from motiftui.analyses.similar.result import QueryMatches, Result

    context.report.progress(0.5, "half way")
    note("began", context.threads)
    while options.top == GATED and not os.path.exists(f"{os.environ['PUPPET_FOLDER']}/gate"):
        time.sleep(0.02)
    time.sleep(0.3 * (options.top == SLOW))
    note("ended")
    return Result([QueryMatches(inputs.motifs["motifs"][0], [])] * (1000 if options.top == LARGE else 1))


def run(sequences, parameters, context):
    import ctypes

    import numpy as np

    from motiftui.model.motif import Motif, Result
    from motiftui.model.sites import make_sites

    width, places = parameters.width, np.zeros(100_000 if parameters.seed == LARGE else 1, int)
    sites = make_sites(places, places, places + width)
    motif = Motif("A" * width, sequences.alphabet, np.eye(4)[[0] * width], np.full(4, 0.25), sites)
    context.report.found([motif])
    context.report.progress(0.5, "half way")
    note("began", context.threads)
    if parameters.seed == BROKEN:
        raise ZeroDivisionError("a bug")
    if parameters.seed == COMPILING:
        from motiftui.kernels.jit import kernel

        kernel(lambda number: number + 1)(1)
    ballast = b"x" * 200_000_000 * (parameters.seed == HUNGRY)
    while parameters.seed in (GATED, FROZEN, HUNGRY) and not os.path.exists(f"{os.environ['PUPPET_FOLDER']}/gate"):
        if parameters.seed == FROZEN and os.path.exists("found"):
            ctypes.PyDLL(None).sleep(600)  # holds the GIL
        time.sleep(0.02)
    time.sleep(0.3 * (parameters.seed == SLOW))
    note("ended")
    return Result([motif], details={"ballast": len(ballast)}, model={"weights": np.eye(width, 4, dtype="f4")})


def note_results():
    from motiftui.workers.directory import JobDirectory

    def write_outcome(directory, outcome, name="result", write=JobDirectory.write_outcome):
        write(directory, outcome, name)
        if outcome.status == "done":
            note("saved")

    JobDirectory.write_outcome = write_outcome


if {"motiftui.workers.worker", "motiftui.workers.engine.server"}.intersection(sys.orig_argv):
    sys.modules["motiftui.algorithms.meme.run"] = SimpleNamespace(run=run)
    sys.modules["motiftui.workers.annotate"] = SimpleNamespace(annotate_motifs=lambda motifs, *rest: (motifs, []))
    sys.modules["motiftui.analyses.similar.run"] = SimpleNamespace(run=analyse)
    note_results()
