"""The suffix tree of a set, cut at the motif's width."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.model.sequences import offsets_of

Array = NDArray[Any]

MAX_COLOURS = 64  # the most sequences that one integer's bits can stand for


class Tree(NamedTuple):
    """Nodes are numbered level by level, so node n's children run from `children[n]` to the next `last_child`."""

    levels: Array  # each level's first node
    buckets: Array  # by level, where a walk stores the paths that need each letter, and last those that need none
    children: Array
    last_child: Array
    letters: Array  # on the arc into each node
    low: Array  # a node's windows are the rows `order[low:high]` of `words`, in the sequences `sequence_of[low:high]`
    high: Array
    words: Array
    order: Array
    sequence_of: Array
    colours: Array  # those sequences as bits, if there are at most `MAX_COLOURS`
    sequences: int
    size: int  # of the alphabet
    both_strands: bool


def suffix_tree(words: Array, counts: Array, size: int, both_strands: bool) -> Tree:
    """From the windows of each sequence in turn, of which there are `counts`."""
    width = words.shape[1]
    max_nodes = 1 + sum(min(size**depth, len(words)) for depth in range(1, width + 1))
    tree = Tree(
        levels=np.empty(width + 2, np.int64),
        buckets=np.zeros((width + 1, size + 1), np.uint64),
        children=np.empty(max_nodes, np.uint32),
        last_child=np.zeros(max_nodes, bool),
        letters=np.zeros(max_nodes, np.uint8),
        low=np.empty(max_nodes, np.uint32),
        high=np.empty(max_nodes, np.uint32),
        words=words,
        order=np.arange(len(words), dtype=np.uint32),
        sequence_of=np.empty(len(words), np.int32),
        colours=np.zeros(max_nodes, np.uint64),
        sequences=len(counts),
        size=size,
        both_strands=both_strands,
    )
    _build(tree, np.repeat(np.arange(len(counts), dtype=np.int32), counts), np.empty_like(tree.order))
    for buckets, (first, end) in zip(tree.buckets, pairwise(tree.levels.tolist()), strict=True):
        buckets[:] = 2 * first + offsets_of(np.bincount(tree.letters[first:end], minlength=size))
    return tree


@kernel
def _build(tree: Tree, sequence_of: Array, scratch: Array) -> None:
    """Fill `tree` by sorting each node's windows on their next letter. `tree.order` starts as 0, 1, 2, ..."""
    order = tree.order
    levels, children, letters, low, high = tree.levels, tree.children, tree.letters, tree.low, tree.high
    places = np.zeros(tree.size, np.int64)
    levels[0], levels[1], low[0], high[0] = 0, 1, 0, len(order)
    node_count = 1
    for depth in range(tree.words.shape[1]):
        column = tree.words[:, depth]
        for node in range(levels[depth], levels[depth + 1]):
            children[node] = node_count
            for letter in range(tree.size):
                places[letter] = 0
            for rank in range(low[node], high[node]):
                scratch[rank] = order[rank]
                places[column[order[rank]]] += 1
            start = np.int64(low[node])
            for letter in range(tree.size):
                count = places[letter]
                places[letter] = start
                if count:
                    letters[node_count], low[node_count], high[node_count] = letter, start, start + count
                    node_count += 1
                    start += count
            tree.last_child[node_count - 1] = True
            for rank in range(low[node], high[node]):
                letter = column[scratch[rank]]
                order[places[letter]] = scratch[rank]
                places[letter] += 1
        levels[depth + 2] = node_count
    for rank in range(len(order)):
        tree.sequence_of[rank] = sequence_of[order[rank]]
    if tree.sequences <= MAX_COLOURS:
        for node in range(node_count):
            for rank in range(low[node], high[node]):
                tree.colours[node] |= np.uint64(1) << np.uint64(tree.sequence_of[rank])
