"""Scanning a set or a file for motifs or a pattern."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

import numpy as np

from motiftui.analyses.inputs import Inputs, Output
from motiftui.analyses.scan.export import write_json
from motiftui.analyses.scan.result import MotifSites, Result
from motiftui.analyses.scan.search import Search, plan_search
from motiftui.analyses.scan.spec import Options
from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.kernels.compilation import CompilationWatch
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.hits import Hits, join_hits
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context

_KEPT_SITES = 100_000  # a scan that writes a file keeps its sites as well, if there are no more than this


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    target, watch = inputs.set(), CompilationWatch()
    search = plan_search(options, inputs, context)
    start = watch.clock()
    in_memory = isinstance(search.source, SequenceSet)
    motifs: list[LabelledMotif | None] = [*inputs.motifs.get("motifs", [])] or [None]
    labels = [each.label if each else options.pattern or "" for each in motifs]
    blank = Result(
        [],
        names=[],
        lengths=target.sequences.lengths if in_memory else np.empty(0, np.int64),
        origins=target.origins if in_memory else None,
        nucleic=search.alphabet.nucleic,
        set_id=target.id,
        notes=search.notes,
        seconds=0.0,
    )

    def finish(hits: Hits, counts: Iterable[int], written_to: str | None = None) -> Result:
        found = [
            MotifSites(label, motif, count, each.sites, each.letters, each.scores, each.log10_qvalues)
            for label, motif, count, each in zip(labels, motifs, counts, hits.by_motif(len(labels)), strict=True)
        ]
        result = replace(blank, found=found, names=list(hits.names), seconds=watch.clock() - start)
        if written_to:
            return replace(result, lengths=np.empty(0, np.int64), origins=None, set_id=None, written_to=written_to)
        return result

    if inputs.output:
        return _write(search, inputs.output, finish, len(labels), context)
    hits = search.collect()
    return finish(hits, np.bincount(hits.motifs, minlength=len(labels)).tolist())


def _write(search: Search, output: Output, finish: Callable[..., Result], motifs: int, context: Context) -> Result:
    """Write the sites in order of position as they are found."""
    writer = SITE_WRITERS.get(output.format)
    counts, kept = np.zeros(motifs, np.int64), [join_hits([])]
    blank = finish(kept[0], counts.tolist())

    def tally(stream: Iterable[Hits]) -> Iterator[Hits]:
        for hits in stream:
            np.add(counts, np.bincount(hits.motifs, minlength=motifs), out=counts)
            kept.append(hits)
            if counts.sum() > _KEPT_SITES:
                kept.clear()
            yield hits

    def summarise() -> Result:
        return finish(
            join_hits(kept).sorted(), counts.tolist(), None if kept else str(output.path or "standard output")
        )

    stream = search.stream(writer is None or writer.has_figures, blank.origins)
    tables = (blank.site_table(hits) for hits in tally(stream))
    output.write(map(str.encode, writer.write(tables, context.map) if writer else write_json(tables, summarise)))
    return summarise()
