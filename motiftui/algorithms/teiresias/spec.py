"""The parameters of TEIRESIAS."""

import math
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from motiftui.algorithms.common.options import WIDEST, Force, Strands, check_width
from motiftui.algorithms.common.patterns.options import parse_classes
from motiftui.algorithms.spec import Estimate, Spec
from motiftui.model.errors import ParameterError
from motiftui.model.sets.quorum import quorum_count
from motiftui.model.sets.shape import Shape
from motiftui.parameters import Option

MOST_LISTED = 100_000
CURE = "Raise the quorum or literals, or narrow the window"

_STEP_SECONDS = 6e-9  # to look at one letter after one occurrence
_DEFAULT_SECONDS = 5.0  # for each million letters; the default quorum rises to stay within it
_MOST_SECONDS = 1e12


class Density(NamedTuple):
    literals: int
    window: int
    quorum: int


@dataclass(frozen=True, kw_only=True)
class Parameters(Spec):
    summary = "Every maximal pattern with fixed gaps, such as G..G..G"
    method = (
        "All maximal <L,W> patterns were listed with TEIRESIAS (Rigoutsos and Floratos 1998) and ranked by the "
        "binomial significance of their support."
    )
    score_label = "-log10 E-value"
    searches = "all"
    view = "Matches"

    literals: Annotated[
        int | None,
        Option("L: the minimum number of fixed letters in any W positions.", 2, 32, "3 for protein, else 5"),
    ] = None
    window: Annotated[
        int | None,
        Option("W: the maximum span of L fixed letters and their wildcards.", 2, WIDEST, "L + 7; L + 3 for DNA"),
    ] = None
    quorum: Annotated[
        str | None,
        Option(
            "The support that a pattern needs: a count, or a percentage of the sequences.", empty="chosen from the data"
        ),
    ] = None
    support: Annotated[
        Literal["sequences", "occurrences"], Option("Count the sequences that contain a pattern, or all its matches.")
    ] = "sequences"
    classes: Annotated[
        str | None,
        Option("Letters that may share a position, such as ILMV,FWY,DE; or standard.", empty="none"),
    ] = None
    strands: Strands = None
    motifs: Annotated[
        int, Option(f"The maximum number of patterns to report; 0 lists all, up to {MOST_LISTED:,}.", 0)
    ] = 10
    variants: Annotated[
        bool,
        Option(
            "Also report patterns whose sites mostly overlap those of a better one. --motifs 0 implies this.",
            advanced=True,
        ),
    ] = False
    force: Force = False

    def density(self, shape: Shape) -> Density:
        """L, W and the quorum, with those left empty chosen for the set."""
        small_alphabet = shape.alphabet.size < 10
        literals = self.literals or min(5 if small_alphabet else 3, self.window or WIDEST)
        window = self.window or literals + (3 if small_alphabet else 7)
        if self.quorum:
            quorum = quorum_count(self.quorum, shape.count, occurrences=self.support == "occurrences")
            return Density(literals, window, quorum)
        quorum = max(2, min(math.ceil(shape.count / 2), max(10, shape.count // 20)))
        most = shape.count if self.support == "sequences" else shape.total_length // 1000
        budget = _DEFAULT_SECONDS * max(shape.total_length / 1e6, 1)
        while quorum < most and self._estimate_seconds(shape, Density(literals, window, quorum)) > budget:
            quorum = min(math.ceil(1.5 * quorum), most)
        return Density(literals, window, quorum)

    def check(self, shape: Shape) -> None:
        literals, window, quorum = self.density(shape)
        if window < literals:
            raise ParameterError("window", f"must be at least literals, {literals}")
        check_width(literals, shape, "literals")
        if self.support == "sequences" and quorum > shape.count:
            raise ParameterError("support", "must be occurrences, to find the repeats in a single sequence")

    def estimate(self, shape: Shape) -> Estimate:
        density = self.density(shape)
        strand_count = 1 if self.strands == "given" else 2
        memory = 2e8 + shape.total_length * strand_count * (30 + density.window)
        return Estimate(0.02 + self._estimate_seconds(shape, density), memory, CURE)

    def _estimate_seconds(self, shape: Shape, density: Density) -> float:
        """For random letters: each pattern that reaches the quorum by chance is extended at every gap."""
        literals, window, quorum = density
        both_strands = shape.alphabet.uses_both_strands(None if self.strands is None else self.strands == "both")
        known = max(sum(shape.letter_counts), 1)
        shares = [count / known for count in shape.letter_counts]
        classes = parse_classes(self.classes, shape.alphabet, both_strands)
        shares += [sum(shares[code] for code in codes) for codes in classes]
        # The chance that a letter matches a symbol, for the symbols that occurrences are made of.
        match = sum(share * share for share in shares) / (sum(shares) or 1)
        gaps = max(1.0, 1.6 * (window - 1) / (literals - 1) - 0.6)
        positions = 2 * known if both_strands else known
        steps, gap_layouts = 0.0, 1.0
        for literal_count in range(1, min(60, shape.longest + 1)):
            gap_layouts = (
                math.comb(max(window - literals, 0) + literal_count - 1, literal_count - 1)
                if literal_count <= literals
                else gap_layouts * gaps
            )
            gap_layouts = min(gap_layouts, math.comb(shape.longest - 1, literal_count - 1))
            expected = positions * match**literal_count
            if self.support == "sequences":
                expected = -shape.count * math.expm1(-expected / shape.count)
            reach = window - literals + 1 if literal_count < literals else gaps
            steps += (
                positions * sum(shares) ** literal_count * gap_layouts * reach * _poisson_tail(quorum - 1, expected)
            )
            if steps * _STEP_SECONDS > _MOST_SECONDS or expected < 1e-3:
                break
        # However repetitive the letters, a quorum of positions starts only a few maximal patterns.
        steps = min(steps, 10 * window * math.comb(positions, min(quorum, 20, positions // 2)))
        return min(steps * _STEP_SECONDS, _MOST_SECONDS)


def _poisson_tail(least: int, mean: float) -> float:
    """An upper bound on P(X >= least): the Poisson term at `least`, over 1 - mean / least."""
    if mean >= least * (1 - 1e-9):
        return 1.0
    if mean == 0:
        return 0.0
    return min(1.0, math.exp(least * math.log(mean) - mean - math.lgamma(least + 1)) / (1 - mean / least))
