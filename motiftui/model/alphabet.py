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
    """A letter's code is its index. Letters with complements are ordered so that code c pairs with size - 1 - c."""

    name: str
    letters: str
    paired: bool = False  # a custom alphabet whose letters have complements, such as DNA with modified bases

    @property
    def definition(self) -> str:
        """What `parse_alphabet` makes it from: its letters, with a ~ between those that pair, as in ACm~1GT."""
        half = self.size // 2
        return f"{self.letters[:half]}~{self.letters[half:]}" if self.paired else self.letters

    @property
    def case_sensitive(self) -> bool:
        """Then lower case is a letter of its own, and marks no repeat."""
        return self.letters != self.letters.upper()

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
        return self.nucleic or self.paired

    @property
    def double_stranded(self) -> bool:
        """Whether a site may lie on either strand, unless the user says otherwise."""
        return self.name == "DNA" or self.paired

    def uses_both_strands(self, asked: bool | None = None) -> bool:
        """What was asked for, as far as the alphabet allows; or else its default."""
        return self.double_stranded if asked is None else asked and self.has_complement

    @property
    def wildcard(self) -> str:
        if self.has_complement and "N" not in self.letters:
            return "N"
        return "?" if "X" in self.letters else "X"

    def normalise_case(self, text: str) -> str:
        return text if self.case_sensitive else text.upper()

    def suits(self, other: "Alphabet") -> bool:
        """Whether motifs and sequences of the two can meet. DNA and RNA share their codes."""
        return self == other or (self.nucleic and other.nucleic)

    def encoding(self) -> bytes:
        """A table for `bytes.translate`, from letters to codes."""
        table = bytearray([self.unknown]) * 256
        pairs = [*enumerate(self.letters), *([(3, "T"), (3, "U")] if self.nucleic else [])]
        for code, letter in pairs:
            table[ord(letter)] = table[ord(letter if self.case_sensitive else letter.lower())] = code
        return bytes(table)

    def decoding(self) -> bytes:
        """A table for `bytes.translate`, from codes to letters."""
        return self.letters.ljust(256, self.wildcard).encode()

    def complementing(self) -> bytes:
        """A table for `bytes.translate`, from letters to their complements. IUPAC codes have theirs too."""
        letters, complements = self.letters, self.letters[::-1]
        if self.nucleic:
            letters, complements = "".join(IUPAC) + "U", (_COMPLEMENTS + "A").replace("T", self.letters[3])
        if not self.case_sensitive:
            letters, complements = letters.lower() + letters, complements.lower() + complements
        return bytes.maketrans(letters.encode(), complements.encode())

    def reverse_complement(self, word: str) -> str:
        return word.encode().translate(self.complementing()).decode()[::-1]


DNA = Alphabet("DNA", "ACGT")
RNA = Alphabet("RNA", "ACGU")
PROTEIN = Alphabet("protein", "ACDEFGHIKLMNPQRSTVWY")


def parse_alphabet(text: str) -> Alphabet:
    """From a name, or from an alphabet's `definition`. Letters all in one case stand for both."""
    first, tilde, second = text.strip().partition("~")
    letters = first + second
    for known in (DNA, RNA, PROTEIN):
        if letters.upper() == known.name.upper() or sorted(letters.upper()) == list(known.letters):
            return known
    if letters.islower():
        letters = letters.upper()
    is_valid = letters.isascii() and letters.isalnum() and len(set(letters)) == len(letters) > 1
    if not is_valid or (tilde and len(first) != len(second)):
        raise InputError(f"The alphabet must be dna, rna, protein, or two or more distinct letters, not {text!r}.")
    return Alphabet("custom", letters, bool(tilde))
