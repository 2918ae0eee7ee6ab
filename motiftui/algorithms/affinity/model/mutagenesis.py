"""The effect of every single change of a letter. Only the windows that cover the letter are summed again."""

import numpy as np

from motiftui.algorithms.affinity.model.binding import BindingModel, Sums
from motiftui.algorithms.affinity.model.kernels import Floats
from motiftui.algorithms.affinity.model.modes import WIDTH
from motiftui.algorithms.affinity.model.text import Text
from motiftui.model.sequences import SequenceSet, offsets_of, ranges
from motiftui.runtime.context import Context

_BLOCK = 5000  # letters


def predict_changes(model: BindingModel, sequences: SequenceSet, context: Context) -> Floats:
    """The prediction with each letter in each place, less the sequence's own; shape (letters of the set, 4).

    An unknown letter's row is zero.
    """
    text = Text.spell(sequences, model.length, context)
    whole = model.measure(sequences, text)
    own, changes = model.combine(whole), np.zeros((len(sequences.codes), 4), np.float32)

    def change_block(first: int) -> None:
        places = first + np.flatnonzero(sequences.codes[first : first + _BLOCK] < 4)
        owners = sequences.find_owners(places)
        starts = np.maximum(places - WIDTH + 1, sequences.offsets[owners])
        lengths = np.minimum(places + WIDTH, sequences.offsets[owners + 1]) - starts
        pieces = SequenceSet(sequences.alphabet, sequences.codes[ranges(starts, lengths)], offsets_of(lengths), ())

        def measure(pieces: SequenceSet) -> Sums:
            spelt = Text.spell(pieces, model.length, Context())
            spelt.spans[:, 2:] = text.spans[owners, 2:]  # each piece keeps its place in its sequence
            spelt.spans[:, 2] += (starts - sequences.offsets[owners]) * spelt.spans[:, 3]
            return model.measure(pieces, spelt)

        before = measure(pieces)
        for shift in (1, 2, 3):
            letters, codes = (sequences.codes[places] + shift) % 4, pieces.codes.copy()
            codes[pieces.offsets[:-1] + places - starts] = letters
            after = measure(pieces.with_codes(codes))
            changed = Sums(
                whole.counts[owners] - before.counts + after.counts,
                np.maximum(whole.affinities[owners] - before.affinities + after.affinities, 0),
                whole.kmers[owners] - before.kmers + after.kmers,
            )
            changes[places, letters] = model.combine(changed) - own[owners]

    list(context.map(change_block, range(0, len(sequences.codes), _BLOCK)))
    return changes
