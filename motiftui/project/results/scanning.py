"""Scanning a set or a file for motifs or a pattern. The engine is imported only when it is needed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from motiftui.formats.intervals.site_writers import SITE_WRITERS
from motiftui.formats.sequences.records import read_records
from motiftui.formats.sequences.stream import FastaChunks
from motiftui.formats.text import open_text
from motiftui.model.errors import ParameterError
from motiftui.model.report import SiteTable
from motiftui.project.documents import dumps
from motiftui.project.documents.analyses import scan_document
from motiftui.project.forms import ScanOptions
from motiftui.project.project import Project
from motiftui.project.results.answers import Scan
from motiftui.project.results.references import resolve_motifs
from motiftui.project.sets.importing import locate
from motiftui.project.sets.summary import checksum
from motiftui.runtime.context import Context
from motiftui.runtime.cores import allowed_cores

SCAN_FORMATS = {
    "tsv": SITE_WRITERS["tsv"].description,  # the default comes first
    **{name: writer.description for name, writer in SITE_WRITERS.items()},
    "json": "Everything, for scripts",
}
_DEFAULT_PVALUE = 1e-4
_SMALL_FILE, _HUGE_FILE = 10_000_000, 200_000_000  # bytes on disk


def scan_sequences(project: Project, options: ScanOptions) -> Scan:
    from motiftui.scanning.scan import scan, scan_pattern
    from motiftui.workers.compilation import CompilationWatch

    if bool(options.motifs) == bool(options.pattern):
        raise ParameterError("pattern", "give either motifs or a pattern")
    if options.motifs and (options.mismatches or options.edits):
        raise ParameterError("edits" if options.edits else "mismatches", "applies to a pattern, not to motifs")
    if options.pattern and options.pvalue is not None:
        raise ParameterError("pvalue", "applies to motifs, not to a pattern")
    named = resolve_motifs(project, options.motifs) if options.motifs else []
    own_set = all(each.run and each.motif.rule for each in named) and options.pvalue is None and not options.strands
    found, info, digest = locate(project.sets, options.set), None, None
    sequences: Any
    if not isinstance(found, Path):
        info, digest, sequences = found, found.checksum, project.sets.sequences(found)
    elif _should_stream(found):
        sequences = FastaChunks(found)
    else:
        records = read_records(found)
        digest, sequences = checksum(records) if own_set else None, records.encoded()
    shared: dict[str, Any] = {"both_strands": both_strands(options.strands), "context": Context(allowed_cores())}
    watch = CompilationWatch()
    start = watch.clock()
    if options.pattern:
        hits = [scan_pattern(options.pattern, sequences, mismatches=options.mismatches, edits=options.edits, **shared)]
        labels, notes = [options.pattern], []
    else:
        own_set = own_set and all(each.run and each.run.checksum == digest for each in named)
        pvalue = options.pvalue
        if pvalue is None and not own_set:
            pvalue = _DEFAULT_PVALUE
        hits = scan([each.motif for each in named], sequences, pvalue=pvalue, **shared)
        labels = [each.label for each in named]
        notes = ["Sites reach each motif's own threshold." if pvalue is None else f"Sites have p <= {pvalue:g}."]
    seconds = watch.clock() - start
    lengths, origins = (project.sets.lengths(info), project.sets.origins(info)) if info else ((), None)
    nucleic = named[0].motif.alphabet.nucleic if named else getattr(sequences.alphabet, "nucleic", True)
    tables = [
        SiteTable(
            label,
            each.sites,
            each.letters.astype(str).tolist(),
            each.names,
            lengths,
            origins,
            {"score": each.scores, "log10_qvalue": each.log10_qvalues},
            nucleic,
        )
        for label, each in zip(labels, hits, strict=True)
    ]
    return Scan(tables, info, notes + [note for each in hits for note in each.notes][:20], seconds)


def _should_stream(path: Path) -> bool:
    """Stream a genome. Many short records are ten times quicker to read whole, if they fit in memory."""
    if not _SMALL_FILE < (size := path.stat().st_size) <= _HUGE_FILE:
        return size > _HUGE_FILE
    with open_text(path) as handle:
        return 0 < handle.read(100_000).count(">") < 20


def both_strands(strands: str | None) -> bool | None:
    return None if strands is None else strands == "both"


def export_scan(scan: Scan, format: str) -> Iterator[bytes]:
    if format == "json":
        return iter([dumps(scan_document(scan)).encode()])
    return map(str.encode, SITE_WRITERS[format].write(scan.tables))
