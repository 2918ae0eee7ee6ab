"""Meta-MEME: take or find motifs, chain them, and rank the set."""

from dataclasses import replace

import numpy as np

from motiftui.algorithms.meme.run import run as run_meme
from motiftui.algorithms.metameme.model import Element, chain_of
from motiftui.algorithms.metameme.scoring import Paths, Scorer
from motiftui.algorithms.metameme.spec import Parameters
from motiftui.model.motif import Matrix, Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.model.sites import make_sites
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.scan import check_alphabet, find_sites
from motiftui.stats.shuffle import shuffle_sequences
from motiftui.units import format_count

MOST_RANKED = 20_000

_MEME_SHARE = 0.9  # of the time


class _FirstPart(Reporter):
    """Passes MEME's reports on, as the first part of the whole."""

    def __init__(self, whole: Reporter) -> None:
        self.whole = whole

    def progress(
        self, fraction: float, stage: str = "", *, score: float | None = None, best: Matrix | None = None
    ) -> None:
        self.whole.progress(_MEME_SHARE * fraction, stage, score=score, best=best)

    def found(self, motifs: list[Motif]) -> None:
        self.whole.found(motifs)

    def log(self, message: str) -> None:
        self.whole.log(message)


def run(sequences: SequenceSet, parameters: Parameters, context: Context) -> Result:
    if parameters.run is None:
        inner = replace(context, report=_FirstPart(context.report))
        given, done = run_meme(sequences, parameters.meme(sequences.shape), inner).motifs, _MEME_SHARE
    else:
        given, done = context.motifs["run"][: parameters.motifs], 0.0
    for motif in given:
        check_alphabet(motif, sequences.alphabet)
    notes = []
    if not any(len(motif.sites) for motif in given):
        given = [
            replace(motif, sites=find_sites(motif, sequences, context)) if motif.rule else motif for motif in given
        ]
        notes.append("The motifs came without sites, so their order and spacing were learnt from this set.")
    chain = chain_of(given)
    used = sorted({element.motif for element in chain})
    chain = [element._replace(motif=used.index(element.motif)) for element in chain]
    members = [given[number] for number in used]
    scorer, half = Scorer(members, chain, parameters.strands == "both"), (1 - done) / 2
    report = context.report.progress
    paths = scorer.paths(sequences, context, lambda share: report(done + half * share, "scoring sequences"))
    controls = shuffle_sequences(sequences, parameters.seed)
    chance = scorer.paths(controls, context, lambda share: report(done + half * (1 + share), "scoring shuffles")).scores

    if len(members) < len(given):
        left_out = format_count(len(given) - len(members), "motif")
        notes.append(f"The model leaves out {left_out}: rare, not significant, or overlapping a better one.")
    if len(sequences) > MOST_RANKED:
        notes.append(f"The ranking lists the best {MOST_RANKED:,} sequences.")
    spaced = [f"{each.spacer:.0f}-" * (at > 0) + _token(each.motif, each.strand) for at, each in enumerate(chain)]
    details = {
        "model": "-".join(spaced),
        "best shuffle's bits": round(float(chance.max()), 2),
        "sequences above every shuffle": int(np.count_nonzero(paths.scores > chance.max() + 1e-9)),
        "ranking": [
            {
                "sequence": sequences.names[index],
                "bits": round(float(paths.scores[index]), 2),
                "diagram": _diagram(chain, members, paths, index, int(sequences.lengths[index])),
            }
            for index in np.argsort(-paths.scores, kind="stable")[:MOST_RANKED].tolist()
        ],
    }
    return Result([_placed(number, members[number], chain, paths) for number in range(len(members))], notes, details)


def _placed(number: int, motif: Motif, chain: list[Element], paths: Paths) -> Motif:
    """With its sites on the best paths, which no threshold can repeat."""
    motifs, strands = np.array([(each.motif, each.strand) for each in chain]).T
    rows, elements = np.nonzero((paths.starts >= 0) & (motifs == number))
    starts = paths.starts[rows, elements]
    sites = make_sites(rows, starts, starts + motif.width, paths.strands[rows] * strands[elements])
    details = {"copies in the model": int(np.sum(motifs == number)), "sequences with a site": len(np.unique(rows))}
    return replace(motif, sites=sites, rule=None, score=None, details=details)


def _token(motif: int, strand: int) -> str:
    return f"[{int(strand) * (motif + 1)}]"


def _diagram(chain: list[Element], motifs: list[Motif], paths: Paths, index: int, length: int) -> str:
    """Gaps and motifs from left to right, such as 12-[1]-40-[-2]-8."""
    pieces, end = [], 0
    for start, element in sorted(zip(paths.starts[index].tolist(), chain, strict=True)):
        if start >= 0:
            pieces += [str(start - end), _token(element.motif, element.strand * paths.strands[index])]
            end = start + motifs[element.motif].width
    return "-".join([*pieces, str(length - end)])
