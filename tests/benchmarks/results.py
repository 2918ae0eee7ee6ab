"""Record every algorithm's and analysis's JSON on seeded inputs, to show that a change to the code moves no result.

    python -m tests.benchmarks.results BEFORE.json          # on the old code: records
    python -m tests.benchmarks.results BEFORE.json [NAME]   # on the new code: compares

A NAME is an algorithm or `analyses`. Fields may be added; any other difference is listed.
"""

import json
import math
import sys
import tempfile
from contextlib import chdir
from pathlib import Path
from shutil import copytree

from click.testing import CliRunner

from motiftui.cli.root import root

SAMPLES = Path(__file__).parents[2] / "sample_data"
TREE = "orthologs.fa --tree species.nwk"
SEARCHES = {
    "discover": ["crp.fa", "peaks.fa", "lipocalin.fa", "rna --control other"],
    "meme": ["crp.fa", "lipocalin.fa --motifs 2", "rna --model anr --width 8"],
    "em": ["crp.fa", "lipocalin.fa --width 12", "rna --width 8"],
    "gibbs": ["crp.fa --width 22", "lipocalin.fa --width 16", "rna"],
    "greedy": ["crp.fa", "lipocalin.fa --width 16 --motifs 2"],
    "anneal": ["crp.fa --width 22", "planted --width 10", "lipocalin.fa --width 16"],
    "projection": ["planted --width 10 --mismatches 2", "crp.fa"],
    "exact": ["planted --width 10 --mismatches 2", "crp.fa", "lipocalin.fa --width 4 --mismatches 1"],
    "median": ["planted --width 10", "crp.fa"],
    "sample-driven": ["planted --width 10", "lipocalin.fa"],
    "winnower": ["planted --width 10 --mismatches 1 --quorum 4", "planted --width 10 --mismatches 2 --strands given"],
    "speller": ["planted --width 10 --mismatches 2", "crp.fa"],
    "weeder": ["planted --width 8", "rna --width 6"],
    "teiresias": ["crp.fa", "lipocalin.fa"],
    "pratt": ["lipocalin.fa", "crp.fa"],
    "footprinter": [TREE, f"{TREE} --width 8 --mismatches 1"],
    "cosmo": ["coding.fa --tree species.nwk"],
    "metameme": ["lipocalin.fa"],
}
SETS = [
    "plant --width 10 --mismatches 2 --sequences 15 --length 120 --name planted",
    "plant --width 8 --mismatches 1 --sequences 60 --length 60 --alphabet rna --gc 0.4 --name rna",
    "plant --width 8 --mismatches 1 --sequences 80 --length 70 --alphabet rna --seed 2 --name other",
    *(f"import {path.name}" for path in sorted(SAMPLES.glob("*.fa"))),
]
ANALYSES = [
    "run discover peaks.fa",
    "run meme planted --width 10",
    "run em planted --width 10",
    "scan 1 peaks.fa",
    "scan 1 crp.fa --pvalue 1e-3",
    "scan --pattern TGTGA-N6-TCACA --mismatches 2 crp.fa",
    "scan --pattern TGTGANNC --edits 1 crp.fa",
    "identify 1",
    "enrich jaspar:urochordates peaks.fa",
    "enrich 1 peaks.fa --control crp.fa",
    "central jaspar:urochordates peaks.fa",
    "spacing 1.1,2.1 peaks.fa",
    "similar 2",
    "evaluate 2",
    "compare 2 3",
    "derive peaks.fa --top 50 --trim 40 --shuffle --name derived",
    "sets",
    "runs",
    "algorithms",
]
VOLATILE = {"created", "started", "finished", "seconds", "compile_seconds", "log", "source", "progress"}
NUMBERING = {"id", "set_id"}  # these depend on which searches are asked for


def answer(command):
    outcome = CliRunner().invoke(root, ["--project", "p.db", "--json", *command.split()], catch_exceptions=False)
    return json.loads(outcome.stdout) if outcome.stdout else {"error": outcome.stderr}


def record(names):
    answers = {command: answer(command) for command in SETS}
    if "analyses" in names:
        answers |= {command: answer(command) for command in ANALYSES}
    commands = [f"run {name} {words}" for name in names for words in SEARCHES.get(name, [])]
    queued = {command: answer(f"{command} --detach") for command in commands}
    for command, run in queued.items():
        finished = answer(f"wait {run['id']}") if "id" in run else run
        answers[command] = {key: value for key, value in finished.items() if key not in NUMBERING}
    return answers


def differences(old, new, where):
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() - VOLATILE):
            yield from differences(old[key], new.get(key, "absent"), f"{where}.{key}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{where}[{index}]")
    elif isinstance(old, float) and isinstance(new, float):
        if not math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12):
            yield f"{where}: {old} became {new}"
    elif old != new:
        yield f"{where}: {str(old)[:100]} became {str(new)[:100]}"


def main():
    path = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, chdir(copytree(SAMPLES, f"{folder}/in")):
        answers = record(sys.argv[2:] or ["analyses", *SEARCHES])
    if not path.exists():
        path.write_text(json.dumps(answers))
        print(f"Recorded {len(answers)} answers.")
        return
    recorded = json.loads(path.read_text())
    changed = {name: found for name in answers if (found := list(differences(recorded[name], answers[name], name)))}
    for found in changed.values():
        print(*found[:4], f"  ({len(found)} differences)", sep="\n")
    print(f"{len(answers) - len(changed)} of {len(answers)} answers are unchanged.")
    sys.exit(bool(changed))


if __name__ == "__main__":
    main()
