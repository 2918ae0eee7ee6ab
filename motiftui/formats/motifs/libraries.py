"""Motif libraries: JASPAR, and the collections that a user keeps, one file each, for all their projects."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

import platformdirs

from motiftui.formats.motifs.jaspar import CREDIT, jaspar_core
from motiftui.formats.storage.motifs import PackedMotif, pack_motifs, unpack_motifs
from motiftui.model.alphabet import RNA, Alphabet
from motiftui.model.errors import InputError, ParameterError
from motiftui.model.motif import Motif
from motiftui.model.names.factors import factor_name

JASPAR = "jaspar"
AUTOMATIC = "automatic"  # as the name of a set's library, no choice

_NAME = re.compile(r"[a-z][a-z0-9_-]{0,59}")
_SUFFIX = ".motifs"


@dataclass(frozen=True, eq=False)
class Library:
    name: str  # with what was picked from it, as in jaspar:fungi
    motifs: list[Motif]  # all in one alphabet
    source: str  # the files that it was read from

    @property
    def alphabet(self) -> Alphabet:
        return self.motifs[0].alphabet

    def pick(self, key: str) -> "Library":
        """A taxonomic group; a motif, by its id or its factor; or all that fit a pattern such as SOX*."""
        wanted, motifs = key.strip().lower(), self.motifs
        chosen = [motif for motif in motifs if wanted in (motif.taxon, motif.id.lower())]
        if not chosen and "*" in wanted:
            chosen = [motif for motif in motifs if any(fnmatchcase(name, wanted) for name in _names_of(motif))]
        if not chosen and (named := [motif for motif in motifs if wanted in _names_of(motif)]):
            first = min(named, key=lambda motif: motif.taxon not in ("", "vertebrates"))
            chosen = [motif for motif in named if motif.id == first.id]  # a pattern's alternatives share an id
        if not chosen:
            raise InputError(f"The library {self.name} has no motif, factor or group {key!r}.{self._advise(wanted)}")
        return replace(self, name=f"{self.name}:{key}", motifs=chosen)

    def _advise(self, wanted: str) -> str:
        import difflib

        stem = wanted.rpartition(".")[0]
        if versions := [motif.id for motif in self.motifs if stem and motif.id.lower().rpartition(".")[0] == stem]:
            return f" It holds another version: {versions[0]}."
        spellings = {name.lower(): name for motif in self.motifs for name in (factor_name(motif.name), motif.taxon)}
        if close := difflib.get_close_matches(wanted, spellings, 3, 0.75):
            return f" Did you mean {' or '.join(spellings[name] for name in close)}?"
        groups = sorted({motif.taxon for motif in self.motifs} - {""})
        return f" Its groups are {', '.join(groups)}." if groups else ""


def check_known_motifs(source: str, theirs: Alphabet, ours: Alphabet) -> None:
    """Whether a collection may name or rank on sequences. RNA motifs may on DNA, as CLIP reads are often spelt so."""
    if ours == RNA and theirs.double_stranded:
        raise InputError(
            f"{source} holds DNA motifs, which cannot be used on RNA. Use a library of RNA-binding proteins: "
            "motiftui library add FILE --name NAME --alphabet rna"
        )
    if not theirs.suits(ours):
        raise InputError(f"{source} holds {theirs.name} motifs, which cannot be used on {ours.name}.")


def library_folder() -> Path:
    return Path(os.environ.get("MOTIFTUI_DATA") or platformdirs.user_data_dir("motiftui"), "libraries").expanduser()


def library_names() -> list[str]:
    return [JASPAR, *sorted(path.stem for path in library_folder().glob(f"*{_SUFFIX}") if _NAME.fullmatch(path.stem))]


def library_path(reference: str) -> Path | None:
    """Where NAME or NAME:KEY is, or would be, kept. None for JASPAR, and for what cannot be a library's name."""
    name = _library_name(reference)
    return library_folder() / f"{name}{_SUFFIX}" if name not in (JASPAR, AUTOMATIC) and _NAME.fullmatch(name) else None


def is_library(reference: str) -> bool:
    path = library_path(reference)
    return path.is_file() if path else _library_name(reference) == JASPAR


def load_library(reference: str, copy: Path | None = None) -> Library:
    """NAME, or NAME:KEY as `Library.pick` takes it. A worker reads the `copy` of its file that it was sent."""
    name, key = _library_name(reference), reference.partition(":")[2]
    if name == JASPAR:
        library = Library(name, jaspar_core(), CREDIT)
    elif (path := copy or library_path(name)) and path.is_file():
        try:
            library = _read_library(name, path.resolve(), path.stat().st_mtime_ns)
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise InputError(f"The library {name} cannot be read from {path}: {error}. Add it again.") from error
    else:
        raise InputError(
            f"There is no library {name!r}. Choose from {', '.join(library_names())}, or add it: "
            "motiftui library add FILE --name NAME"
        )
    return library.pick(key) if key.strip() else library


def check_library(reference: str, alphabet: Alphabet) -> None:
    """That the `library` option names one that exists, and that may name motifs in this alphabet."""
    try:
        check_known_motifs(reference, load_library(reference).alphabet, alphabet)
    except InputError as error:
        raise ParameterError("library", str(error)) from error


def credit_library(reference: str) -> str:
    return CREDIT if _library_name(reference) == JASPAR else f"Matrices from the library {reference}."


def pack_library(motifs: Sequence[Motif], source: str) -> bytes:
    return pack_motifs([PackedMotif.of(motif) for motif in motifs], source=source)


@lru_cache(maxsize=4)
def _read_library(name: str, path: Path, modified: int) -> Library:
    packed, header = unpack_motifs(path.read_bytes())
    return Library(name, [motif.unpack() for motif in packed], header["source"])


def _library_name(reference: str) -> str:
    return reference.partition(":")[0].strip().lower()


def _names_of(motif: Motif) -> tuple[str, ...]:
    """In lower case: its name, its factor, and its id with and without a version."""
    return motif.name.lower(), factor_name(motif.name).lower(), motif.id.lower(), motif.id.lower().partition(".")[0]
