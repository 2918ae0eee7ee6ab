"""Adding, listing and removing the user's motif libraries. They belong to no one project."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

from motiftui.formats.motifs.factor_tables import name_from_table
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.libraries import (
    JASPAR,
    Library,
    library_names,
    library_path,
    load_library,
    pack_library,
)
from motiftui.formats.motifs.readers import MOST_MOTIFS, NoMotifsError, read_motifs, with_alphabet
from motiftui.formats.text import name_after_file
from motiftui.model.alphabet import DNA, RNA
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.names.factors import are_rna_binding, factor_name
from motiftui.model.names.matches import WIDEST
from motiftui.parameters import Form, Option
from motiftui.runtime.outputs import open_output


@dataclass(frozen=True, kw_only=True)
class LibraryOptions(Form):
    name: Annotated[str | None, Option("What to call the library.", empty="the file's name")] = None
    alphabet: Annotated[
        Literal["dna", "rna"] | None,
        Option("Whether the motifs are of DNA or RNA. Many RNA collections are spelt with T.", empty="detected"),
    ] = None
    factors: Annotated[
        str | None,
        Option("A table of each motif's factor, such as CIS-BP's TF_Information.txt.", empty="none", source="file"),
    ] = None
    replace: Annotated[bool, Option("Replace the library of this name, if there is one.")] = False


def add_library(files: Sequence[str], options: LibraryOptions) -> Library:
    """A folder stands for the files in it."""
    name = options.name or Path(files[0]).name.partition(".")[0]
    path = library_path(name)
    if path is None or ":" in name:
        raise ParameterError(
            "name", f"must start with a letter, hold only letters, digits, - and _, and not be {JASPAR}"
        )
    if path.exists() and not options.replace:
        raise ParameterError("name", f"is taken: there is a library {path.stem}. Choose another, or use --replace")
    motifs = _read_files([Path(file).expanduser() for file in files])
    if options.factors:
        try:
            motifs = name_from_table(motifs, options.factors)
        except InputError as error:
            raise ParameterError("factors", str(error)) from error
    motifs = _borrow_families(_settle_alphabet(motifs, options.alphabet))
    if (widest := max(motifs, key=lambda motif: motif.width)).width > WIDEST:
        raise InputError(f"Motif {widest.id} is {widest.width:,} positions wide: the limit in a library is {WIDEST}.")
    source = os.path.abspath(os.path.expanduser(files[0])) + (f" and {len(files) - 1:,} more" if files[1:] else "")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make {path.parent}: {error.strerror}. MOTIFTUI_DATA can name another.") from error
    with open_output(path) as handle:
        handle.write(pack_library([replace(motif, collection=path.stem) for motif in motifs], source))
    return load_library(name)


def list_libraries() -> list[Library]:
    return list(map(load_library, library_names()))


def remove_library(name: str) -> None:
    """Runs keep the names that it gave them."""
    if name.strip().lower() == JASPAR:
        raise InputError("JASPAR comes with motiftui, and cannot be removed.")
    path = library_path(name)
    if path is None or ":" in name or not path.is_file():
        raise InputError(f"There is no library {name!r}. Choose from {', '.join(library_names())}.")
    try:
        path.unlink()
    except OSError as error:
        raise InputError(f"Cannot remove {path}: {error.strerror}.") from error


def _read_files(paths: Sequence[Path]) -> list[Motif]:
    files = [file for path in paths for file in (sorted(path.glob("[!.]*")) if path.is_dir() else [path])]
    motifs: list[Motif] = []
    for file in files:
        try:
            found = read_motifs(file)
        except NoMotifsError:  # CIS-BP has an empty file for each matrix that it may not publish
            continue
        if len(found) == 1 and found[0].id == found[0].consensus:  # only the file has a name
            stem = name_after_file(file)
            found = [replace(found[0], id=stem, name=stem if found[0].name == found[0].id else found[0].name)]
        motifs += found
        if len(motifs) > MOST_MOTIFS:
            raise InputError(f"There are too many motifs: the limit is {MOST_MOTIFS:,}.")
    if not motifs:
        raise InputError(f"{paths[0]} holds no motifs.")
    return motifs


def _settle_alphabet(motifs: list[Motif], asked: str | None) -> list[Motif]:
    first = motifs[0].alphabet
    if other := next((motif.alphabet for motif in motifs if not motif.alphabet.suits(first)), None):
        raise InputError(f"The files mix {first.name} and {other.name} motifs. Make a library of each.")
    if not first.nucleic:
        if asked:
            raise ParameterError("alphabet", f"does not apply to {first.name} motifs")
        return motifs
    is_rna = (
        any(motif.alphabet == RNA for motif in motifs)
        or all(motif.single_strand for motif in motifs)
        or are_rna_binding([motif.name for motif in motifs])
    )
    alphabet = RNA if asked == "rna" or (not asked and is_rna) else DNA
    return [motif if motif.alphabet == alphabet else with_alphabet(motif, alphabet) for motif in motifs]


def _borrow_families(motifs: list[Motif]) -> list[Motif]:
    """Most collections name no families. Where one is mostly of factors that JASPAR has, they get JASPAR's."""
    families = {motif.name.upper(): motif.family for motif in jaspar_core("vertebrates")}
    found = [families.get(factor_name(motif.name).upper(), "") for motif in motifs]
    if motifs[0].alphabet != DNA or sum(map(bool, found)) < len(motifs) / 4:
        return motifs
    return [replace(motif, family=motif.family or family) for motif, family in zip(motifs, found, strict=True)]
