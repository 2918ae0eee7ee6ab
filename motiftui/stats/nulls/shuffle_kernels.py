"""Shuffling that keeps word counts: a random Euler path through the graph of words (Kandel et al. 1996)."""

import numpy as np
from numpy.typing import NDArray

from motiftui.kernels.jit import kernel

# Knuth's 64-bit linear congruential generator, of which only the high bits are used.
MULTIPLIER = np.uint64(6364136223846793005)
INCREMENT = np.uint64(1442695040888963407)
_HALF = np.uint64(32)


@kernel
def shuffle_runs(
    codes: NDArray[np.uint8],
    offsets: NDArray[np.int64],
    letters: int,
    order: int,
    state: np.uint64,
    out: NDArray[np.uint8],
    graph: NDArray[np.int64],
    edges: NDArray[np.int32],
) -> None:
    """Shuffle each run of known letters into `out`, which starts as a copy of `codes`.

    A vertex is a word of `order` letters. `graph` has five rows and a column for each vertex, and `edges` two rows
    as long as the longest sequence; both are scratch space.
    """
    vertices = graph.shape[1]
    first, degree, last_exit, rooted, shifted = graph[0], graph[1], graph[2], graph[3], graph[4]
    source, leaving = edges[0], edges[1]
    for vertex in range(vertices):
        shifted[vertex] = vertex * letters % vertices
    carried = 1 if order else 0
    for sequence in range(len(offsets) - 1):
        end = offsets[sequence] - 1
        while end + 1 < offsets[sequence + 1]:
            start = end = end + 1
            while end < offsets[sequence + 1] and codes[end] < letters:
                end += 1
            count = end - start - order
            if count < 2:
                continue
            for vertex in range(vertices):
                degree[vertex] = rooted[vertex] = 0
            origin = 0
            for position in range(start, start + order):
                origin = origin * letters + codes[position]
            start += order
            vertex = origin
            for edge in range(count):
                source[edge] = vertex
                degree[vertex] += 1
                vertex = shifted[vertex] + carried * codes[start + edge]
            rooted[vertex] = 1
            root, filled = vertex, 0
            for vertex in range(vertices):
                filled += degree[vertex]
                first[vertex] = filled
            for edge in range(count):
                first[source[edge]] -= 1
                leaving[first[source[edge]]] = codes[start + edge]

            # Wilson's algorithm draws the tree of last exits, which lets the path use every edge.
            for branch in range(vertices):
                vertex = branch
                while degree[vertex] and not rooted[vertex]:
                    state = state * MULTIPLIER + INCREMENT
                    last_exit[vertex] = first[vertex] + (np.int64(state >> _HALF) * degree[vertex] >> 32)
                    vertex = shifted[vertex] + carried * leaving[last_exit[vertex]]
                vertex = branch
                while degree[vertex] and not rooted[vertex]:
                    rooted[vertex] = 1
                    vertex = shifted[vertex] + carried * leaving[last_exit[vertex]]
            for vertex in range(vertices):
                low, free = first[vertex], degree[vertex]
                if free and vertex != root:
                    free -= 1
                    leaving[last_exit[vertex]], leaving[low + free] = leaving[low + free], leaving[last_exit[vertex]]
                for place in range(1, free):
                    state = state * MULTIPLIER + INCREMENT
                    other = low + (np.int64(state >> _HALF) * (place + 1) >> 32)
                    leaving[other], leaving[low + place] = leaving[low + place], leaving[other]

            vertex = origin
            for position in range(start, end):
                letter = leaving[first[vertex]]
                first[vertex] += 1
                out[position] = letter
                vertex = shifted[vertex] + carried * letter
