"""The graph of similar windows as a bit matrix: building it, winnowing it and finding its cliques.

Each sequence is one part of the graph, and takes the whole 64-bit blocks `parts[p]` up to `parts[p + 1]` of a row.
`alive` is one such row, of the vertices left. `max_missing` is how many parts a clique may leave out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel
from motiftui.kernels.simd.lanes import lowest_bit, popcount

Array = NDArray[Any]

_ONE = np.uint64(1)
_REMOVED, _CONVERGED, _UNFINISHED = 0, 1, 2
_TESTS_BEFORE_COPY, _UNLIMITED = 20, 1 << 62
_KEPT_PER_REMOVED = 20  # a pass that removes under one edge in so many leaves the rest to the next round
_GATHER = np.uint64(0x0102040810204080)  # multiplying moves the low bits of eight bytes into the top byte


@kernel
def _count_bits(bits: np.uint64) -> np.int64:
    return np.int64(popcount(bits))


@kernel
def link(columns: Array, parts: Array, part: int, block: int, limit: int, alive: Array, edges: Array) -> int:
    """Join one block's vertices to those of other parts within `limit` mismatches. Returns the edges made."""
    near = np.empty(columns.shape[1], np.uint8)
    eights = near.view(np.uint64)
    made = 0
    for vertex in range(64 * block, 64 * block + _count_bits(alive[block])):
        for other in range(len(near)):
            near[other] = 0
        for position in range(len(columns)):
            column, letter = columns[position], columns[position, vertex]
            for other in range(len(near)):
                near[other] += column[other] != letter
        for other in range(len(near)):
            near[other] = near[other] <= np.uint8(limit)
        for target in range(len(alive)):
            if not parts[part] <= target < parts[part + 1]:
                bits = np.uint64(0)
                for byte in range(8):
                    bits |= eights[8 * target + byte] * _GATHER >> np.uint64(56) << np.uint64(8 * byte)
                edges[vertex, target] = bits & alive[target]
                made += _count_bits(bits & alive[target])
    return made


@kernel
def _is_extendable(common: Array, edges: Array, vertex: int, parts: Array, may_miss: int) -> bool:
    """Whether `vertex` has a neighbour among `common` in all parts but `may_miss`."""
    block = np.uint64(0)
    for part in range(1, len(parts)):
        end = np.uint64(parts[part])
        while block < end and not common[block] & edges[vertex, block]:
            block += _ONE
        may_miss -= block == end
        if may_miss < 0:
            return False
        block = end
    return True


@kernel
def _in_enough_triangles(common: Array, edges: Array, parts: Array, max_missing: int) -> bool:
    """Whether an edge, whose ends share the neighbours `common`, has an extendable triangle in enough parts."""
    may_miss = max_missing + 2
    for part in range(len(parts) - 1):
        found = False
        for block in range(parts[part], parts[part + 1]):
            bits = common[block]
            while bits and not found:
                found = _is_extendable(common, edges, 64 * block + lowest_bit(bits), parts, max_missing + 3)
                bits &= bits - _ONE
        may_miss -= not found
        if may_miss < 0:
            return False
    return True


@kernel
def _prune_edges(row: Array, edges: Array, parts: Array, max_missing: int, level: int, max_tests: int) -> int:
    """Remove a vertex's edges, `row`, until nearly all pass, or `max_tests` tests have been passed."""
    common = np.empty(len(row), np.uint64)
    kept, removed = 0, 1
    while removed * _KEPT_PER_REMOVED > kept:
        may_miss, kept, removed = max_missing + 1, 0, 0
        for part in range(len(parts) - 1):
            union = np.uint64(0)
            for block in range(parts[part], parts[part + 1]):
                bits = row[block]
                while bits:
                    other = 64 * block + lowest_bit(bits)
                    keep = _is_extendable(row, edges, other, parts, max_missing + 2)
                    if keep and level > 2:
                        for index in range(len(row)):
                            common[index] = row[index] & edges[other, index]
                        keep = _in_enough_triangles(common, edges, parts, max_missing)
                    if not keep:
                        row[block] ^= _ONE << np.uint64(other & 63)
                        removed += 1
                    kept += keep
                    max_tests -= keep
                    if max_tests < 0:
                        return _UNFINISHED
                    bits &= bits - _ONE
                union |= row[block]
            may_miss -= union == 0
            if may_miss < 0:
                return _REMOVED
    return _CONVERGED


@kernel
def _prune_locally(row: Array, edges: Array, parts: Array, max_missing: int, level: int) -> int:
    """As `_prune_edges`, on a copy of just the vertex's neighbourhood, whose rows are many times shorter."""
    local_parts, places = np.zeros(len(parts), np.int64), np.empty(len(edges), np.int64)
    members, count = np.empty(len(edges), np.int64), 0
    for part in range(len(parts) - 1):
        place = 64 * local_parts[part]
        for block in range(parts[part], parts[part + 1]):
            bits = row[block]
            while bits:
                members[count] = 64 * block + lowest_bit(bits)
                places[members[count]] = place
                count, place, bits = count + 1, place + 1, bits & (bits - _ONE)
        local_parts[part + 1] = (place + 63) >> 6
    blocks = local_parts[len(parts) - 1]
    local_row, local_edges = np.zeros(blocks, np.uint64), np.zeros((64 * blocks, blocks), np.uint64)
    for member in members[:count]:
        local_row[places[member] >> 6] |= _ONE << np.uint64(places[member] & 63)
        for block in range(len(row)):
            bits = row[block] & edges[member, block]
            while bits:
                place = places[64 * block + lowest_bit(bits)]
                local_edges[places[member], place >> 6] |= _ONE << np.uint64(place & 63)
                bits &= bits - _ONE
    outcome = _prune_edges(local_row, local_edges, local_parts, max_missing, level, np.int64(_UNLIMITED))
    for member in members[:count]:
        if not local_row[places[member] >> 6] >> np.uint64(places[member] & 63) & _ONE:
            row[member >> 6] ^= _ONE << np.uint64(member & 63)
    return outcome


@kernel
def winnow(edges: Array, alive: Array, parts: Array, max_missing: int, level: int, first: int, last: int) -> int:
    """Test the vertices `first` up to `last`, and their edges. Returns the edges that they keep.

    Each vertex is pruned before the next, so most of the first sequence's go in the first round, and the rest of the
    graph then goes at little cost. Only these vertices' own rows and bytes of `alive` are written, so threads may
    winnow others meanwhile: what is read stale only keeps an edge until the next round, and the graph that no round
    changes is unique.
    """
    alive_bytes = alive.view(np.uint8)
    left = 0
    for vertex in range(first, last):
        own = _ONE << np.uint64(vertex & 63)
        if not alive[vertex >> 6] & own:
            continue
        row, outcome = edges[vertex], _REMOVED
        if _is_extendable(alive, edges, vertex, parts, max_missing + 1):
            for block in range(len(row)):
                row[block] &= alive[block]
                bits = row[block]
                while bits:
                    if not edges[64 * block + lowest_bit(bits), vertex >> 6] & own:  # removed from its other end
                        row[block] ^= bits & ~(bits - _ONE)
                    bits &= bits - _ONE
            outcome = _CONVERGED
            if level > 1:
                outcome = _prune_edges(
                    row, edges, parts, max_missing, level, _TESTS_BEFORE_COPY if level > 2 else _UNLIMITED
                )
            if outcome == _UNFINISHED:
                outcome = _prune_locally(row, edges, parts, max_missing, level)
        if outcome == _REMOVED:
            alive_bytes[vertex >> 3] ^= 1 << (vertex & 7)
        else:
            for block in range(len(row)):
                left += _count_bits(row[block])
    return left


@kernel
def find_clique(
    edges: Array, alive: Array, parts: Array, max_missing: int, vertex: int, steps: int, members: Array
) -> int:
    """Search for a clique that holds `vertex`, in at most `steps` steps; returns how many are left.

    `members` gets the clique's other vertices, by part, with -1 for a part that is left out; all -1 if there is none.
    """
    count = len(parts) - 1
    candidates = np.empty((count + 1, len(alive)), np.uint64)
    may_miss = np.empty(count + 1, np.int64)  # the parts that may still be left out, counting those to come
    for block in range(len(alive)):
        candidates[0, block] = edges[vertex, block] & alive[block]
    part, may_miss[0] = 0, max_missing + 1
    for index in range(count):
        members[index] = -2
    while 0 <= part < count and steps > 0:
        steps -= 1
        if members[part] == -1:  # leaving the part out is the last choice
            members[part] = -2
            part -= 1
            continue
        members[part] = -1
        for block in range(parts[part], parts[part + 1]):
            bits = candidates[part, block]
            if bits:
                members[part] = 64 * block + lowest_bit(bits)
                candidates[part, block] = bits & (bits - _ONE)
                break
        empty = may_miss[part] - (members[part] < 0)
        may_miss[part + 1] = empty
        for later in range(part + 1, count):
            union = np.uint64(0)
            for block in range(parts[later], parts[later + 1]):
                bits = candidates[part, block]
                if members[part] >= 0:
                    bits &= edges[members[part], block]
                candidates[part + 1, block] = bits
                union |= bits
            empty -= union == 0
            if empty < 0:
                break
        if empty >= 0:
            part += 1
    if part < count:
        for index in range(count):
            members[index] = -1
    return steps
