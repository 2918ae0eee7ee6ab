"""What a walk over the suffix tree is asked for, and what it costs. Standard library only, for the forms."""

from dataclasses import dataclass

from motiftui.algorithms.spec import Estimate
from motiftui.model.sets.shape import Shape
from motiftui.stats.chance import at_least_once, log10_binomial_tail, match_probability, windows_per_sequence
from motiftui.units import format_count

QUORUM_HELP = (
    "How many sequences must contain the motif (or occurrences, if counted): a number, or a percentage of the "
    "sequences such as 50%."
)

_SECONDS_PER_PREFIX = 1e-7
_SECONDS_PER_PATH = 4e-9
_SECONDS_PER_COUNTED_PATH = 1.6e-8  # where occurrences are counted
_SECONDS_PER_OCCURRENCE = 4e-9
_SECONDS_PER_WORD = 3e-7
_SECONDS_PER_LETTER = 2e-8
_BYTES_PER_NODE = 40


@dataclass(frozen=True)
class WordQuery:
    allowed: tuple[int, ...]  # the errors allowed in the prefix of each length, from 1 to the width
    first_quorum: int  # of occurrences whose every prefix keeps to `allowed`
    quorum: int  # of all occurrences
    occurrences: bool = False  # whether the quorums count occurrences, not sequences

    @classmethod
    def exhaustive(cls, width: int, mismatches: int, quorum: int, occurrences: bool = False) -> "WordQuery":
        return cls((mismatches,) * width, quorum, quorum, occurrences)

    @property
    def width(self) -> int:
        return len(self.allowed)

    @property
    def mismatches(self) -> int:
        return self.allowed[-1]

    @property
    def symmetric(self) -> bool:
        """Whether a word is found whenever its reverse complement is."""
        return self.allowed[0] == self.mismatches

    @property
    def quorum_text(self) -> str:
        return format_count(self.quorum, "occurrence" if self.occurrences else "sequence")

    def estimate(self, shape: Shape, both_strands: bool) -> Estimate:
        """From the prefixes and paths that random sequences would keep at each depth."""
        size, per_sequence = shape.alphabet.size, windows_per_sequence(shape, self.width, both_strands)
        windows = per_sequence * shape.count
        seconds, nodes, prefixes = 0.02 + windows * self.width * _SECONDS_PER_LETTER, 0.0, 1.0
        per_path = _SECONDS_PER_COUNTED_PATH if self.occurrences else _SECONDS_PER_PATH
        passing = [1.0] + [0.0] * self.mismatches  # the chance that a window keeps the rule, by its errors
        for depth, limit in enumerate(self.allowed, 1):
            level = min(float(size) ** depth, windows)
            nodes += level
            paths = level * match_probability(depth - 1, self.mismatches, size)
            seconds += prefixes * (_SECONDS_PER_PREFIX * (1 + size / 8) + paths * per_path)
            previous, passing = passing, [0.0] * len(passing)
            passing[0] = previous[0] / size
            for errors in range(1, limit + 1):
                passing[errors] = (previous[errors] + previous[errors - 1] * (size - 1)) / size
            if self.occurrences:
                tail = log10_binomial_tail(self.first_quorum, max(round(windows), 1), sum(passing))
            else:
                tail = log10_binomial_tail(self.first_quorum, shape.count, at_least_once(sum(passing), per_sequence))
            prefixes = float(size) ** depth * 10**tail
        seconds += prefixes * _SECONDS_PER_WORD
        if shape.count > 64 and not self.occurrences:
            occurrences = windows * match_probability(self.width, self.mismatches, size)
            seconds += prefixes * (occurrences + shape.count / 16) * _SECONDS_PER_OCCURRENCE
        memory = nodes * _BYTES_PER_NODE + windows * (2 * self.width + 30)
        return Estimate(seconds, memory, "Lower the mismatches or the width, or raise the quorum")
