"""Alphabets as values."""

from dataclasses import dataclass

from motiftui.model.errors import InputError

IUPAC = {
    "A": "A", "C": "C", "G": "G", "T": "T", "R": "AG", "Y": "CT", "S": "CG", "W": "AT",
    "K": "GT", "M": "AC", "B": "CGT", "D": "AGT", "H": "ACT", "V": "ACG", "N": "ACGT",
}  # fmt: skip
_COMPLEMENTS = "TGCAYRSWMKVHDBN"


@dataclass(frozen=True)
class Alphabet:
    """A letter's code is its index. Nucleotides are ordered so that the complement of code c is 3 - c."""

    name: str
    letters: str

    @property
    def size(self) -> int:
        return len(self.letters)

    @property
    def unknown(self) -> int:
        """The code of an unknown or masked letter, which no site may cover."""
        return len(self.letters)

    @property
    def nucleic(self) -> bool:
        return self.name in ("DNA", "RNA")

    @property
    def has_complement(self) -> bool:
        """Whether a sequence can be read on its other strand."""
        return self.nucleic

    @property
    def double_stranded(self) -> bool:
        """Whether a site may lie on either strand, unless the user says otherwise."""
        return self.name == "DNA"

    def uses_both_strands(self, asked: bool | None = None) -> bool:
        """What was asked for, as far as the alphabet allows; or else its default."""
        return self.double_stranded if asked is None else asked and self.has_complement

    @property
    def wildcard(self) -> str:
        if self.nucleic:
            return "N"
        return "?" if "X" in self.letters else "X"

    def suits(self, other: "Alphabet") -> bool:
        """Whether motifs and sequences of the two can meet. DNA and RNA share their codes."""
        return self == other or (self.nucleic and other.nucleic)

    def encoding(self) -> bytes:
        """A table for `bytes.translate`, from letters of either case to codes."""
        table = bytearray([self.unknown]) * 256
        pairs = [*enumerate(self.letters), *([(3, "T"), (3, "U")] if self.nucleic else [])]
        for code, letter in pairs:
            table[ord(letter)] = table[ord(letter.lower())] = code
        return bytes(table)

    def decoding(self) -> bytes:
        """A table for `bytes.translate`, from codes to letters."""
        return self.letters.ljust(256, self.wildcard).encode()

    def reverse_complement(self, word: str) -> str:
        """Of a nucleotide word, which may hold IUPAC codes in either case."""
        letters, complements = "".join(IUPAC) + "U", (_COMPLEMENTS + "A").replace("T", self.letters[3])
        return word.translate(str.maketrans(letters + letters.lower(), complements + complements.lower()))[::-1]


DNA = Alphabet("DNA", "ACGT")
RNA = Alphabet("RNA", "ACGU")
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY")


def parse_alphabet(text: str) -> Alphabet:
    """From a name, or from the alphabet's own letters."""
    letters = text.strip().upper()
    for known in (DNA, RNA, PROTEIN):
        if letters == known.name.upper() or sorted(letters) == list(known.letters):
            return known
    if not (letters.isascii() and letters.isalpha() and len(set(letters)) == len(letters) > 1):
        raise InputError(f"The alphabet must be dna, rna, protein, or two or more distinct letters, not {text!r}.")
    return Alphabet("custom", letters)
