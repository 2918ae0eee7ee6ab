"""Scanning a set or a file for motifs or a pattern."""

from pathlib import Path
from typing import Any

import numpy as np

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.scan.result import MotifSites, Result
from motiftui.analyses.scan.spec import Options
from motiftui.analyses.spec import asks_both_strands
from motiftui.formats.sequences.stream import FastaChunks
from motiftui.formats.text import open_text
from motiftui.kernels.compilation import CompilationWatch
from motiftui.runtime.context import Context
from motiftui.scanning.scan import scan, scan_pattern

_DEFAULT_PVALUE = 1e-4
_SMALL_FILE, _HUGE_FILE = 10_000_000, 200_000_000  # bytes on disk


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    target, named = inputs.set(), inputs.motifs.get("motifs", [])
    streamed = target.path if target.path and _should_stream(target.path) else None
    sequences: Any = FastaChunks(streamed) if streamed else target.sequences
    shared: dict[str, Any] = {"both_strands": asks_both_strands(options.strands), "context": context}
    watch = CompilationWatch()
    start = watch.clock()
    if options.pattern:
        hits = [scan_pattern(options.pattern, sequences, mismatches=options.mismatches, edits=options.edits, **shared)]
        notes = []
    else:
        own_set = not (streamed or options.strands) and all(
            each.motif.rule and each.searched == target.contents.checksum for each in named
        )
        pvalue = options.pvalue
        if pvalue is None and not own_set:
            pvalue = _DEFAULT_PVALUE
        hits = scan(inputs.plain_motifs(), sequences, pvalue=pvalue, **shared)
        notes = ["Sites reach each motif's own threshold." if pvalue is None else f"Sites have p <= {pvalue:g}."]
    seconds = watch.clock() - start
    found = [
        MotifSites(
            motif.label if motif else options.pattern or "",
            motif,
            each.sites,
            each.letters,
            each.scores,
            each.log10_qvalues,
        )
        for motif, each in zip([*named] or [None], hits, strict=True)
    ]
    return Result(
        found,
        names=list(hits[0].names),
        lengths=np.empty(0, np.int64) if streamed else target.sequences.lengths,
        origins=None if streamed else target.origins,
        nucleic=named[0].motif.alphabet.nucleic if named else getattr(sequences.alphabet, "nucleic", True),
        set_id=target.id,
        notes=notes + [note for each in hits for note in each.notes][:20],
        seconds=seconds,
    )


def _should_stream(path: Path) -> bool:
    """Stream a genome. Many short records are ten times quicker to read whole, if they fit in memory."""
    if not _SMALL_FILE < (size := path.stat().st_size) <= _HUGE_FILE:
        return size > _HUGE_FILE
    with open_text(path) as handle:
        return 0 < handle.read(100_000).count(">") < 20
