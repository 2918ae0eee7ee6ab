"""The library that a study names its motifs from, and the known motifs that it tests."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from motiftui.analyses.inputs import Inputs
from motiftui.analyses.study.loading import StudySet
from motiftui.analyses.study.spec import Options
from motiftui.formats.motifs.libraries import JASPAR, Library, check_known_motifs, load_library
from motiftui.model.alphabet import DNA, Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.names.matches import Match
from motiftui.model.sets.history import find_last_value
from motiftui.stats.comparison.naming import guess_group


def open_library(options: Options, inputs: Inputs, alphabet: Alphabet) -> Library | None:
    """Only DNA has one by default."""
    if not options.library:
        return load_library(JASPAR) if alphabet == DNA else None
    library = Library(Path(options.library).name, inputs.plain_motifs("library"), options.library)
    try:
        check_known_motifs(library.name, library.alphabet, alphabet)
    except InputError as error:
        raise ParameterError("library", str(error)) from error
    return library


def guess_genome_group(target: StudySet) -> str | None:
    return guess_group(find_last_value(target.history, "genome"), target.origins)


def list_naming_groups(motifs: Sequence[Motif], matches: Sequence[Sequence[Match]]) -> list[str]:
    """The taxonomic group of the match that named each motif."""
    return [
        match.taxon
        for motif, own in zip(motifs, matches, strict=False)
        if motif.naming
        for match in [each for each in own if motif.naming.factors[0] in each.name][:1]
    ]


def narrow_library(library: Library, groups: Sequence[str]) -> Library:
    """JASPAR's commonest of these groups, so that human peaks are not explained by plant factors."""
    if library.name.lower() != JASPAR or not groups:
        return library
    return library.pick(Counter(groups).most_common(1)[0][0])
