"""How often words with mismatches occur by chance. Standard library only, so that a form can ask."""

import math

from motiftui.model.sets.shape import Shape

NEGLIGIBLE_TERM = 1e-16  # as a share of the sum so far; ends the series of a tail


def neighbourhood_size(width: int, mismatches: int, letters: int = 4) -> int:
    """The number of words within d mismatches of a given one: the sum over k <= d of C(width, k) (letters - 1)^k."""
    return sum(math.comb(width, changed) * (letters - 1) ** changed for changed in range(mismatches + 1))


def match_probability(width: int, mismatches: int, letters: float = 4) -> float:
    """P(a uniformly random window is within `mismatches` of a given word): Binomial(width, 1 - 1 / letters)."""
    same = 1 / letters
    terms = (math.comb(width, k) * (1 - same) ** k * same ** (width - k) for k in range(min(mismatches, width) + 1))
    return min(sum(terms), 1.0)


def effective_letters(shape: Shape) -> float:
    """1 / sum(p^2): the size of a uniform alphabet in which two letters are as often equal as in this set."""
    counts = [count + 1 for count in shape.letter_counts]
    return sum(counts) ** 2 / sum(count**2 for count in counts)


def windows_per_sequence(shape: Shape, width: int, both_strands: bool = False) -> float:
    known = sum(shape.letter_counts) / shape.count
    return max(known - width + 1, 1 / shape.count) * (2 if both_strands else 1)


def at_least_once(probability: float, trials: float) -> float:
    """1 - (1 - p)^n."""
    return 1.0 if probability >= 1 else -math.expm1(trials * math.log1p(-probability))


def log10_binomial_tail(successes: float, trials: float, probability: float) -> float:
    """log10 P(X >= k) = log10 of the sum over i >= k of C(n, i) p^i (1 - p)^(n - i). It never underflows.

    Kernels compile this function too, so it calls only `math`.
    """
    k, n = successes, trials
    if k <= 0:
        return 0.0
    if k > n or probability <= 0:
        return -math.inf
    if probability >= 1:
        return 0.0
    # Sum away from the mean, where the terms only fall. Below the mean, that gives the other tail.
    upper = k > n * probability
    log_p, log_q = math.log(probability), math.log1p(-probability)
    if not upper:
        k, log_p, log_q = n - k + 1, log_q, log_p
    log_first = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1) + k * log_p + (n - k) * log_q
    odds = math.exp(log_p - log_q)
    total = term = 1.0
    while term > NEGLIGIBLE_TERM * total:
        term *= (n - k) / (k + 1) * odds
        total += term
        k += 1
    if upper:
        return (log_first + math.log(total)) / math.log(10)
    return math.log1p(-math.exp(log_first) * total) / math.log(10)


def log10_chance_motifs(
    shape: Shape,
    width: int,
    mismatches: int,
    quorum: int | None = None,
    both_strands: bool = False,
    *,
    occurrences: bool = False,
) -> float:
    """The expected number of (l,d) motifs in uniformly random sequences of this shape (Buhler and Tompa 2002).

    The quorum counts sequences (all of them, if None), or else occurrences.
    """
    windows = windows_per_sequence(shape, width, both_strands)
    match = match_probability(width, mismatches, shape.alphabet.size)
    quorum = shape.count if quorum is None else quorum
    if occurrences:
        tail = log10_binomial_tail(quorum, math.ceil(windows * shape.count), match)
    else:
        tail = log10_binomial_tail(quorum, shape.count, at_least_once(match, windows))
    return log10_words(width, shape.alphabet.size, both_strands) + tail


def log10_words(width: int, letters: int, both_strands: bool) -> float:
    """The number of possible motifs; on both strands a word and its reverse complement are one."""
    return width * math.log10(letters) - (math.log10(2) if both_strands else 0)
