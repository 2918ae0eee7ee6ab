"""Sagot's walk: spell a word letter by letter, keeping the paths of the suffix tree that lie near it.

Level k of `paths` holds those one letter beyond the word's first k - 1. A path with no error to spare survives only its
own letter, so it goes in that letter's bucket and is skipped for the others; `ends` has each bucket's end.

`cover[row, column]` is the support of the newest paths, as a count of occurrences or as bits for sequences. There is
a row for each count of errors, and a last for the paths that keep the prefix rule; a column for each next letter, and a
last for any letter. A node's colours, in Sagot's terms, are the sequences that pass through it.
"""

import numpy as np

from motiftui.algorithms.common.suffix_tree.tree import MAX_COLOURS, Array, Tree
from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import popcount

_BROKE_RULE = 64  # added to a path's errors once one of its prefixes has had too many
_ERRORS = _BROKE_RULE - 1
_ONE = np.uint64(1)
# A path is one integer: its node, then the node's letter, then the errors made before that letter.
_NODE_SHIFT, _LETTER_SHIFT = 16, 8
_UNCHECKED_OCCURRENCES = 4  # occurrences for each sequence above which a prefix is kept without counting its sequences

_helper = kernel(_nrt=False)  # these allocate nothing, and counting references would cost more than their work


@_helper
def _step(
    tree: Tree, paths: Array, ends: Array, depth: int, followed: int, limit: int, stored: bool, bucket_of: Array,
    by_errors: Array,
) -> np.int64:  # fmt: skip
    """Follow the letter `followed`, then go one arc further, adding colours to `by_errors`. Returns the steps taken."""
    level, steps = np.uint64(depth + 1), np.int64(0)
    for bucket in (followed, tree.size):
        steps += np.int64(ends[depth, bucket] - tree.buckets[depth, bucket])
        for path in range(tree.buckets[depth, bucket], ends[depth, bucket]):
            child, error = tree.children[np.uint64(paths[path] >> _NODE_SHIFT)], paths[path] & 255
            error += paths[path] >> _LETTER_SHIFT & 255 != followed
            error |= _BROKE_RULE * (error > limit)
            more = True
            while more:
                arc, more = tree.letters[child], not tree.last_child[child]
                by_errors[np.uint64(error), arc] |= tree.colours[child]
                if stored:
                    place = bucket_of[np.uint64(error), arc]
                    paths[ends[level, place]] = np.int64(child) << _NODE_SHIFT | np.int64(arc) << _LETTER_SHIFT | error
                    ends[level, place] += _ONE
                child = np.uint32(child + 1)
    return steps


@_helper
def _cover_by_colours(by_errors: Array, limit: int, cover: Array) -> None:
    """Move `by_errors` into `cover`."""
    rule_row, size = len(cover) - 1, by_errors.shape[1]
    for error in range(rule_row):
        for letter in range(size):
            colour = by_errors[error, letter]
            cover[error, letter, 0] = colour | by_errors[error + _BROKE_RULE, letter]
            if error <= limit:
                cover[rule_row, size if error < limit else letter, 0] |= colour
            by_errors[error, letter] = by_errors[error + _BROKE_RULE, letter] = 0


@_helper
def _count_occurrences(tree: Tree, paths: Array, ends: Array, level: int) -> np.int64:
    total = np.int64(0)
    for bucket in range(tree.size + 1):
        for path in range(tree.buckets[level, bucket], ends[level, bucket]):
            node = np.uint64(paths[path] >> _NODE_SHIFT)
            total += np.int64(tree.high[node] - tree.low[node])
    return total


@_helper
def _cover_by_windows(
    tree: Tree, paths: Array, ends: Array, level: int, limit: int, as_counts: bool, cover: Array
) -> None:
    """Fill `cover` from the windows under the level's paths."""
    rule_row = np.uint64(len(cover) - 1)
    for bucket in range(tree.size + 1):
        for path in range(tree.buckets[level, bucket], ends[level, bucket]):
            node, error = np.uint64(paths[path] >> _NODE_SHIFT), paths[path] & 255
            arc, row, keeps = tree.letters[node], error & _ERRORS, np.uint64(error <= limit)
            column = np.uint64(tree.size if error < limit else arc)
            if as_counts:
                cover[rule_row, column, 0] += np.uint64(tree.high[node] - tree.low[node]) * keeps
                cover[row, arc, 0] += np.uint64(tree.high[node] - tree.low[node])
                continue
            for rank in range(tree.low[node], tree.high[node]):
                block, bit = np.uint32(tree.sequence_of[rank] >> 6), _ONE << np.uint64(tree.sequence_of[rank] & 63)
                cover[rule_row, column, block] |= bit * keeps
                cover[row, arc, block] |= bit


@_helper
def _mark_viable(cover: Array, as_counts: bool, quorum: int, viable: Array, depth: int) -> bool:
    """Note the next letters whose paths within the rule meet the quorum. Returns whether any do."""
    rule_row, size, any_viable = len(cover) - 1, viable.shape[1], False
    for letter in range(size):
        support = cover[rule_row, size, 0] + cover[rule_row, letter, 0]
        if not as_counts:
            support = np.uint64(0)
            for block in range(cover.shape[2]):
                support += popcount(cover[rule_row, size, block] | cover[rule_row, letter, block])
        viable[depth, letter] = np.int64(support) >= quorum
        any_viable |= viable[depth, letter]
    return any_viable


@_helper
def _pool_letters(cover: Array, as_counts: bool) -> None:
    size = cover.shape[1] - 1
    for row in range(len(cover) - 1):
        for letter in range(size):
            for block in range(cover.shape[2]):
                cell, pooled = cover[row, letter, block], cover[row, size, block]
                cover[row, size, block] = pooled + cell if as_counts else pooled | cell


@_helper
def _fill_supports(cover: Array, as_counts: bool, letter: int, supports: Array, found: int) -> None:
    """The support within each count of errors of the word that ends in `letter`, whatever the rule."""
    size = cover.shape[1] - 1
    for row in range(len(cover) - 1):
        supports[found, row] = 0
    for block in range(cover.shape[2]):
        within = np.uint64(0)
        for row in range(len(cover) - 1):
            right = cover[row, letter, block]
            supports[found, row] += np.int64(within + right if as_counts else popcount(within | right))
            within = within + cover[row, size, block] if as_counts else within | cover[row, size, block]


@_helper
def _remove_double_counts(tree: Tree, word: Array, paths: Array, ends: Array, supports: Array, found: int) -> None:
    """Take from the supports the second count of each window that matches the word on both strands."""
    width, mismatches, asymmetry = len(word), supports.shape[1] - 1, 0
    for position in range(width):
        asymmetry += word[position] + word[width - 1 - position] != 3
    if asymmetry > 2 * mismatches:
        return
    for bucket in (np.int64(word[width - 1]), tree.size):
        for path in range(tree.buckets[width, bucket], ends[width, bucket]):
            leaf = paths[path] >> _NODE_SHIFT
            error = (paths[path] & _ERRORS) + (tree.letters[leaf] != word[width - 1])
            window, reverse = tree.order[tree.low[leaf]], 0
            for position in range(width):
                reverse += word[position] + tree.words[window, width - 1 - position] != 3
            if reverse > error:
                continue
            for rank in range(tree.low[leaf], tree.high[leaf]):
                if reverse < error or tree.order[rank] & 1:  # odd rows are the reverse strand, which loses a tie
                    for row in range(error, mismatches + 1):
                        supports[found, row] -= 1


@kernel
def spell(
    tree: Tree,
    allowed: Array,
    mismatches: int,
    first_quorum: int,
    quorum: int,
    by_occurrence: bool,
    word: Array,
    fixed: int,
    budget: int,
    words: Array,
    supports: Array,
) -> tuple[np.int64, bool]:
    """Spell, in alphabetical order from `word`, the motifs that share its first `fixed` letters.

    A prefix of i + 1 letters is extended while the paths that have kept within `allowed[: i + 1]` errors meet
    `first_quorum`. A whole word must also meet `quorum` with all paths within `mismatches`. `supports[n, e]` gets the
    support of `words[n]` within e errors. Returns how many were found, and whether the walk is over; if it is not, for
    want of room or of `budget`, `word` is where to go on from.
    """
    size, width = tree.size, len(word)
    coloured = tree.sequences <= MAX_COLOURS and not by_occurrence
    paths, ends = np.empty(2 * tree.levels[width + 1], np.int64), tree.buckets.copy()
    paths[0], ends[0, 0] = 0, 1  # the root
    cover = np.empty((mismatches + 2, size + 1, 1 if by_occurrence else (tree.sequences + 63) // 64), np.uint64)
    cells = cover.reshape(-1)
    # Tables stand in for tests in the innermost loop, whose outcomes no branch predictor could guess.
    by_errors, bucket_of = np.zeros((2 * _BROKE_RULE, size), np.uint64), np.empty((2 * _BROKE_RULE, size), np.uint8)
    for error in range(len(bucket_of)):
        for letter in range(size):
            bucket_of[error, letter] = letter if error & _ERRORS == mismatches else size
    viable = np.empty((width, size), np.bool_)
    depth, found, moved = np.int64(0), np.int64(0), False
    while True:
        # Go one arc beyond the prefix, and so learn the support of all the next letters at once.
        level, limit, last = depth + 1, allowed[depth], depth == width - 1
        for bucket in range(size + 1):
            ends[level, bucket] = tree.buckets[level, bucket]
        for cell in range(len(cells)):
            cells[cell] = 0
        followed, earlier_limit = (np.int64(word[depth - 1]), allowed[depth - 1]) if depth else (0, 0)
        stored = not (coloured and last)
        budget -= len(cells) + _step(tree, paths, ends, depth, followed, earlier_limit, stored, bucket_of, by_errors)
        as_counts = by_occurrence
        if coloured:
            _cover_by_colours(by_errors, limit, cover)
        else:
            # Occurrences bound sequences from above, and a prefix needs no more than a bound.
            total = _count_occurrences(tree, paths, ends, level)
            as_counts = by_occurrence or (not last and total > _UNCHECKED_OCCURRENCES * tree.sequences)
            budget -= 0 if as_counts else total
            _cover_by_windows(tree, paths, ends, level, limit, as_counts, cover)
        any_viable = _mark_viable(cover, as_counts, first_quorum, viable, depth)

        if last and any_viable:
            _pool_letters(cover, as_counts)
            for last_letter in range(size):
                if viable[depth, last_letter]:
                    word[depth] = last_letter
                    _fill_supports(cover, as_counts, last_letter, supports, found)
                    if as_counts and tree.both_strands:
                        _remove_double_counts(tree, word, paths, ends, supports, found)
                    for position in range(width):
                        words[found, position] = word[position]
                    found += supports[found, mismatches] >= quorum
            word[depth] = size

        # Go on to the next viable prefix.
        while word[depth] == size or not viable[depth, word[depth]]:
            if word[depth] == size:
                word[depth] = 0
                depth -= 1
            if depth < fixed:
                return found, True
            word[depth] += 1
            moved = True
        if moved and (found + size > len(words) or budget < 0):
            return found, False
        depth += 1
