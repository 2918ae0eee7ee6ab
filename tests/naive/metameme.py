"""The best path through a chain of motifs, by trying every placing of every subset of them."""

import math
from itertools import pairwise, product

from motiftui.algorithms.metameme.scoring import emission_weights


def best_score(codes, motifs, chain):
    """The letters between two placed motifs go to the cheapest spacer that lies between them in the chain."""
    means = [max(element.spacer, 0.5) for element in chain]
    weights = [emission_weights(motifs[each.motif]) for each in chain]
    weights = [table[:: each.strand, :: each.strand] for table, each in zip(weights, chain, strict=True)]
    scores = []
    for starts in product(*([None, *range(len(codes) - len(table) + 1)] for table in weights)):
        score = -sum(math.log2(1 + mean) for mean in means[1:])
        for start, table, element in zip(starts, weights, chain, strict=True):
            score += math.log2(1 - element.presence if start is None else element.presence)
            if start is not None:
                score += sum(
                    row[code] if code < 4 else -math.inf for row, code in zip(table, codes[start:], strict=False)
                )
        for a, b in pairwise(at for at, start in enumerate(starts) if start is not None):
            gap, mean = starts[b] - starts[a] - len(weights[a]), max(means[a + 1 : b + 1])
            score += gap * math.log2(mean / (1 + mean)) if gap >= 0 else -math.inf
        scores.append(score)
    return max(scores)
