"""Naming motifs by their best matches in a database."""

from collections.abc import Sequence

from motiftui.analyses.identify.result import QueryMatches, Result
from motiftui.analyses.identify.spec import Options
from motiftui.analyses.identify.tomtom import Database
from motiftui.analyses.inputs import Inputs
from motiftui.formats.motifs.libraries import check_known_motifs
from motiftui.model.alphabet import RNA
from motiftui.model.errors import InputError
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Identification, Match
from motiftui.runtime.context import Context
from motiftui.stats.comparison.naming import find_common_group, may_be_chance, name_matches


def run(options: Options, inputs: Inputs, context: Context) -> Result:
    queries = inputs.motifs["motifs"]
    # A run's motif that may be chance has no name in the run, so it gets none here.
    doubtful = [query.run_id is not None and may_be_chance(query.motif) for query in queries]
    found = identify(inputs.plain_motifs(), inputs.plain_motifs("database"), context, most=options.top)
    return Result(
        [
            QueryMatches(query, each.matches, None if is_doubtful else each.naming)
            for query, each, is_doubtful in zip(queries, found, doubtful, strict=True)
        ]
    )


def identify(
    motifs: Sequence[Motif], database: Sequence[Motif], context: Context | None = None, *, most: int = 10
) -> list[Identification]:
    """Each motif's `most` best matches, and its name."""
    matches = find_matches(motifs, database, context or Context(), most)
    namings = name_matches(matches, find_common_group(database) or find_common_group(motifs))
    return [Identification(each[:most], naming) for each, naming in zip(matches, namings, strict=True)]


def find_matches(motifs: Sequence[Motif], database: Sequence[Motif], context: Context, least: int) -> list[list[Match]]:
    """For each motif, best first: `least` matches, and any more that its name may need."""
    if not motifs:
        return []
    if not database:
        raise InputError("The database holds no motifs.")
    _check_alphabets(motifs, database)
    known = Database(database)
    matches = []
    for each in context.map(lambda motif: known.find_matches(motif, least), motifs):
        matches.append(each)
        context.report.progress(len(matches) / len(motifs), "matching")
    return matches


def _check_alphabets(motifs: Sequence[Motif], database: Sequence[Motif]) -> None:
    """Motifs that were found on one strand may be RNA that is spelt with T."""
    kinds = {(id(motif.alphabet), motif.single_strand): motif for motif in database}.values()
    for ours in {motif.alphabet for motif in motifs}:
        for known in kinds:
            theirs = RNA if known.single_strand and known.alphabet.nucleic else known.alphabet
            check_known_motifs("The database", theirs, ours)
