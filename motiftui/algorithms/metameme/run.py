"""Meta-MEME: take or find motifs, chain them, and rank the set."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.common.profile import with_sites
from motiftui.algorithms.metameme.details import RankedSequence, SearchDetails
from motiftui.algorithms.metameme.model import Element, build_chain
from motiftui.algorithms.metameme.scoring import LinearHmm, ViterbiPaths
from motiftui.algorithms.metameme.spec import Parameters
from motiftui.algorithms.search import run_method
from motiftui.datasets.controls import build_controls
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context
from motiftui.runtime.stages import staged
from motiftui.scanning.scan import check_alphabet, find_sites
from motiftui.units import format_count

MOST_RANKED = 20_000

_MEME_SHARE = 0.9  # of the time


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    if parameters.run is None:
        meme_context = staged(context, "", 0, _MEME_SHARE)
        candidates = run_method("meme", sequences, parameters.meme(sequences.shape), meme_context, trim=False).motifs
        done = _MEME_SHARE
    else:
        candidates = context.motifs["run"][: parameters.motifs]
        done = 0.0
    for motif in candidates:
        check_alphabet(motif, sequences.alphabet)
    notes = []
    if not any(len(motif.sites) for motif in candidates):
        candidates = [
            replace(motif, sites=find_sites(motif, sequences, context)) if motif.rule else motif for motif in candidates
        ]
        notes.append("The motifs came without sites, so their order and spacing were learnt from this set.")
    chain = build_chain(candidates)
    used = sorted({element.motif for element in chain})
    chain = [element._replace(motif=used.index(element.motif)) for element in chain]
    members = [candidates[number] for number in used]
    hmm = LinearHmm(members, chain, parameters.strands == "both")
    half = (1 - done) / 2  # of the time left: one half for the set, one for its shuffles
    report = context.report.progress
    paths = hmm.decode(sequences, context, lambda share: report(done + half * share, "scoring sequences"))
    controls = build_controls(sequences, None, parameters.seed)
    shuffles = hmm.decode(controls, context, lambda share: report(done + half * (1 + share), "scoring shuffles"))
    best_shuffle = float(shuffles.scores.max())

    if len(members) < len(candidates):
        left_out = format_count(len(candidates) - len(members), "motif")
        notes.append(f"The model leaves out {left_out}: rare, not significant, or overlapping a better one.")
    if len(sequences) > MOST_RANKED:
        notes.append(f"The ranking lists the best {MOST_RANKED:,} sequences.")
    ranking = []
    for index in np.argsort(-paths.scores, kind="stable")[:MOST_RANKED].tolist():
        diagram = _format_diagram(chain, members, paths, index, int(sequences.lengths[index]))
        ranking.append(RankedSequence(sequences.names[index], round(float(paths.scores[index]), 2), diagram))
    details = SearchDetails(
        model=_format_model(chain),
        best_shuffle_bits=round(best_shuffle, 2),
        above_every_shuffle=int(np.count_nonzero(paths.scores > best_shuffle + 1e-9)),
        ranking=ranking,
    )
    motifs = [_assign_sites(number, motif, chain, paths) for number, motif in enumerate(members)]
    return Result(motifs, notes, details.to_json())


def _assign_sites(number: int, motif: Motif, chain: list[Element], paths: ViterbiPaths) -> Motif:
    """The motif with its sites on the Viterbi paths. No threshold would find the same sites, so it has no rule."""
    motifs, strands = np.array([(each.motif, each.strand) for each in chain]).T
    rows, elements = np.nonzero((paths.starts >= 0) & (motifs == number))
    starts = paths.starts[rows, elements]
    sites = make_sites(rows, starts, starts + motif.width, paths.strands[rows] * strands[elements])
    details = {"copies in the model": int(np.sum(motifs == number))}
    return with_sites(replace(motif, rule=None, score=None, details=details), sites)


def _format_motif(motif: int, strand: int) -> str:
    return f"[{int(strand) * (motif + 1)}]"


def _format_model(chain: list[Element]) -> str:
    """Motifs and mean spacers from left to right, such as [1]-40-[-2]."""
    pieces = [_format_motif(chain[0].motif, chain[0].strand)]
    for element in chain[1:]:
        pieces += [f"{element.spacer:.0f}", _format_motif(element.motif, element.strand)]
    return "-".join(pieces)


def _format_diagram(chain: list[Element], motifs: list[Motif], paths: ViterbiPaths, index: int, length: int) -> str:
    """Gaps and motifs from left to right, such as 12-[1]-40-[-2]-8."""
    pieces, end = [], 0
    for start, element in sorted(zip(paths.starts[index].tolist(), chain, strict=True)):
        if start >= 0:
            pieces += [str(start - end), _format_motif(element.motif, element.strand * paths.strands[index])]
            end = start + motifs[element.motif].width
    return "-".join([*pieces, str(length - end)])
