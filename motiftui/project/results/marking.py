"""Finding a few motifs' sites for the app to show. Nothing is kept in the project."""

from dataclasses import dataclass, replace

import numpy as np

from motiftui.analyses.references import SetReference, read_set_file
from motiftui.analyses.scan.result import MotifSites, Result
from motiftui.model.motif import Rule
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.results.hits import Hits
from motiftui.model.sequences import SequenceSet
from motiftui.project.project import Project
from motiftui.project.results.runs import Run
from motiftui.project.sets.referred import find_referred_set
from motiftui.runtime.context import Context

_MOST_RUN_MOTIFS = 20


@dataclass(frozen=True, eq=False)
class SiteQuery:
    motif: LabelledMotif
    bits: float | None = None  # the least score of a site; by default the motif's own threshold, or scan's p-value
    background: tuple[float, ...] = ()  # the letter frequencies that the bits rest on, if not the set's


@dataclass(frozen=True, eq=False)
class SiteRequest:
    queries: list[SiteQuery]
    set: SetReference
    both_strands: bool | None = None


def find_requested_sites(project: Project, request: SiteRequest, context: Context) -> Result:
    """This loads the engine, so the app leaves it to a command."""
    if request.set.path:
        sequences = read_set_file(request.set).sequences
    else:
        sequences = project.sets.bare_sequences(find_referred_set(project.sets, request.set))
    found = []
    for query in request.queries:
        hits = _scan(query, sequences, request, context)
        figures = hits.letters, hits.scores, hits.log10_qvalues
        found.append(MotifSites(query.motif.label, query.motif, len(hits), hits.sites, *figures))
    nucleic = sequences.alphabet.nucleic
    return Result(found, list(sequences.names), sequences.lengths, None, nucleic, request.set.id, [], 0.0)


def gather_run_sites(project: Project, run: Run, rank: int) -> Result:
    """The stored sites of one motif, then those of the run's best others."""
    ranks = dict.fromkeys([rank, *range(1, min(run.motif_count, _MOST_RUN_MOTIFS) + 1)])
    found = []
    for stored in project.motifs.get([(run.id, each) for each in ranks], with_sites=True):
        sites, labelled = stored.motif.sites, run.label_motif(stored)
        unknown = np.full(len(sites), np.nan)
        found.append(
            MotifSites(stored.label, labelled, len(sites), sites, np.zeros(len(sites), "S1"), unknown, unknown)
        )
    info = project.sets.get(run.set_id)
    names, lengths = project.sets.names(info), project.sets.lengths(info)
    return Result(found, names, lengths, None, info.alphabet.nucleic, info.id, [], 0.0)


def _scan(query: SiteQuery, sequences: SequenceSet, request: SiteRequest, context: Context) -> Hits:
    from motiftui.scanning.scan import motif_scanner, scan_own_set

    motif = query.motif.motif
    if query.bits is not None:
        both = motif.uses_both_strands(sequences.alphabet, request.both_strands)
        background = np.array(query.background or sequences.frequencies())
        if both:
            background = (background + background[::-1]) / 2
        motif = replace(motif, rule=Rule("matrix", query.bits, "disjoint", both), background=background)
    if motif.rule or query.motif.searched == request.set.checksum:
        return scan_own_set([motif], sequences, context)[0]
    scanner = motif_scanner([motif], sequences.alphabet, None, request.both_strands, None)
    return scanner.collect(sequences, context, float(sequences.lengths.sum()))
