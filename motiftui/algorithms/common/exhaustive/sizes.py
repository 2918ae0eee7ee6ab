"""Sizes that the kernels are built round, and that the cost model must know."""

FREE = 8  # letters that vary within a block of words
ANCHORS = 5  # windows in a tuple
LOOKAHEAD = 4  # lists that a tuple filters at once, to take its next anchors from the shortest
