"""The one path by which any algorithm is run: in a worker, from the API, or by another algorithm."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.algorithms.common.notes import Verdict, note_groups
from motiftui.algorithms.common.profile import trim_flanks
from motiftui.algorithms.common.related.independent import independent_sequences
from motiftui.algorithms.common.related.relatives import add_relatives
from motiftui.algorithms.common.repeats.columns import FLANK
from motiftui.algorithms.common.repeats.profile import MIN_FAMILY, Repeat, trace_repeat
from motiftui.algorithms.common.scoring.score import score_motifs
from motiftui.algorithms.registry import module_of, spec_of
from motiftui.algorithms.spec import Spec
from motiftui.datasets.groups.adapters import mask_adapters
from motiftui.datasets.groups.find import with_groups
from motiftui.model.errors import InputError
from motiftui.model.matrices import ProbabilityMatrix
from motiftui.model.motif import Motif, Result
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context, Reporter
from motiftui.scanning.masks import mask_sites
from motiftui.stats.significance import is_significant
from motiftui.units import format_count

Run = Callable[[SequenceSet, Spec, Context], Result]

_MAX_SEARCHES = 3
_FAMILY_SHARE = 2 / 3  # of the sequences; where more have a site, what they share is the subject of the search


def search(algorithm: str, sequences: SequenceSet, context: Context | None = None, **values: Any) -> Result:
    parameters = spec_of(algorithm).parse(values).prepared(sequences.shape)
    return run_method(algorithm, sequences, parameters, context or Context(parameters.threads or 1))


def run_method(
    algorithm: str, sequences: SequenceSet, parameters: Spec, context: Context, *, trim: bool = True
) -> Result:
    """With prepared parameters. Related sequences count once in the E-values, and sites are listed in all of them."""
    run = module_of(algorithm, "run").run
    if parameters.related:
        return run(sequences, parameters, context)
    sequences = with_groups(sequences)
    if parameters.searches == "own choice":
        return run(sequences, parameters, context)
    independent = independent_sequences(sequences)[1]
    if len(independent) == 1 < len(sequences):
        result = _search_without_test(run, sequences, parameters, context)
    elif parameters.searches == "all":
        result = run(sequences, parameters, context)
    else:
        result = _search_representatives(run, sequences, parameters, context)
    if trim:
        motifs = [_trim_matrix(motif, sequences, parameters, context) for motif in result.motifs]
        result = replace(result, motifs=motifs)
    result = replace(result, notes=result.notes + note_groups(len(sequences), len(independent)))
    if sequences.default_control is not None:
        result = _test_against_control(result, sequences, parameters, context)
    return result


def _search_representatives(run: Run, sequences: SequenceSet, parameters: Spec, context: Context) -> Result:
    indices, independent = independent_sequences(sequences)
    scaled = parameters
    try:
        if independent is not sequences:
            scaled = parameters.for_subset(len(sequences)).prepared(independent.shape)
        subset_context = replace(context, report=_SubsetReporter(context.report, indices))
        intact = sequences if independent is sequences else mask_adapters(sequences.subset(indices))
        result, searched = _search_past_repeats(run, independent, intact, scaled, subset_context)
    except InputError:  # such as fewer groups than --min-sites; the search of the whole set names any other cause
        if independent is sequences:
            raise
        return _search_without_test(run, sequences, parameters, context)
    if searched is sequences:
        return result
    may_be_oops = getattr(parameters, "model", "zoops") in ("oops", None)
    recount = not any(getattr(parameters, name, None) for name in ("palindrome", "columns", "gaps"))
    motifs = []
    for motif in _renumber_sites(result.motifs, indices):
        in_every_sequence = may_be_oops and len(motif.sites) == len(independent)
        motifs.append(
            add_relatives(motif, sequences, in_every_sequence=in_every_sequence, recount=recount, context=context)
        )
    return replace(result, motifs=motifs)


def _search_past_repeats(
    run: Run, sequences: SequenceSet, intact: SequenceSet, parameters: Spec, context: Context
) -> tuple[Result, SequenceSet]:
    """Where a motif leads to a long repeat, mask that and search again. Also returns the set last searched.

    `intact` has the same sequences with the stretches that they share, but for adapters, which would pass for a repeat.
    """
    masked = sequences
    for searches in range(1, _MAX_SEARCHES + 1):
        result = run(masked, parameters, context)
        repeats = {motif: repeat for motif in result.motifs if (repeat := _find_repeat(motif, intact))}
        if not repeats or searches == _MAX_SEARCHES:
            break
        for repeat in repeats.values():
            masked = mask_sites(repeat.mask(replace(masked, groups=None), context), repeat.sites, FLANK)
    notes = list(result.notes)
    if masked is not sequences:
        notes.append("The copies of a long repeat, such as a transposon, were masked.")
    pieces = [motif for motif, repeat in repeats.items() if repeat.explains(motif)]
    kept = [motif for motif in result.motifs if motif not in pieces]
    return replace(result, motifs=kept + [replace(motif, log10_evalue=None) for motif in pieces], notes=notes), masked


def _find_repeat(motif: Motif, sequences: SequenceSet) -> Repeat | None:
    """One that a significant motif is a piece of, or that has many copies among its sites."""
    if not sequences.alphabet.nucleic or not is_significant(motif.log10_evalue):
        return None
    if len(np.unique(motif.sites["sequence"])) >= max(_FAMILY_SHARE * len(sequences), 2):
        return None
    repeat = trace_repeat(sequences, motif.sites, motif.width, motif.log10_evalue)
    return repeat if repeat and (repeat.explains(motif) or len(repeat.sites) >= MIN_FAMILY) else None


def _search_without_test(run: Run, sequences: SequenceSet, parameters: Spec, context: Context) -> Result:
    result = run(replace(sequences, groups=None), parameters, context)
    if not result.motifs:
        return result
    motifs = [replace(motif, log10_evalue=None) for motif in result.motifs]
    notes = [note for note in result.notes if not isinstance(note, Verdict)]
    notes.append("There are no E-values: too few sequences are unrelated to each other for a statistical test.")
    return replace(result, motifs=motifs, notes=notes)


def _trim_matrix(motif: Motif, sequences: SequenceSet, parameters: Spec, context: Context) -> Motif:
    if not motif.rule or motif.rule.kind != "matrix":
        return motif
    return trim_flanks(motif, sequences, parameters.narrowest(), context)


def _test_against_control(result: Result, sequences: SequenceSet, parameters: Spec, context: Context) -> Result:
    """A genome's common words are beyond any background model, so a motif must also beat the set's own control."""
    quiet = replace(context, report=Reporter())
    motifs = score_motifs(result.motifs, sequences, None, quiet, seed=parameters.seed, raise_evalues=True)
    pairs = list(zip(result.motifs, motifs, strict=True))
    if all(before.log10_evalue == after.log10_evalue for before, after in pairs):
        return replace(result, motifs=motifs)
    notes = list(result.notes)
    if lost := sum(is_significant(old.log10_evalue) and not is_significant(new.log10_evalue) for old, new in pairs):
        notes.append(Verdict(f"Not significant against the set's control sequences: {format_count(lost, 'motif')}."))
    return replace(result, motifs=sorted(motifs, key=lambda motif: motif.log10_evalue or 0.0), notes=notes)


def _renumber_sites(motifs: list[Motif], indices: NDArray[np.int64]) -> list[Motif]:
    """From a subset's sequence numbers to the whole set's."""
    renumbered = [replace(motif, sites=motif.sites.copy()) for motif in motifs]
    for motif in renumbered:
        motif.sites["sequence"] = indices[motif.sites["sequence"]]
    return renumbered


class _SubsetReporter(Reporter):
    """Passes reports on, with the sites of the motifs that a cancelled run keeps numbered as in the whole set."""

    def __init__(self, report: Reporter, indices: NDArray[np.int64]) -> None:
        self._report, self._indices = report, indices

    def progress(
        self, fraction: float, stage: str = "", *, score: float | None = None, best: ProbabilityMatrix | None = None
    ) -> None:
        self._report.progress(fraction, stage, score=score, best=best)

    def found(self, motifs: list[Motif]) -> None:
        self._report.found(_renumber_sites(motifs, self._indices))

    def log(self, message: str) -> None:
        self._report.log(message)
