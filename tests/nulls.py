"""Sets with no motif in them, awkward in the ways that real data are; and the same sets with a motif planted.

A generator takes a random generator, a number of independent sequences and their length, and gives strings. With a
`word`, that is first planted in a `share` of the independent sequences, so that copies inherit it.
"""

import numpy as np

from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.sequences import SequenceSet


def random_letters(rng, length, letters=DNA.letters, frequencies=None):
    return np.frombuffer(letters.encode(), np.uint8)[rng.choice(len(letters), length, p=frequencies)].tobytes().decode()


def random_dna(rng, length, gc=0.5):
    return random_letters(rng, length, frequencies=np.array([1 - gc, gc, gc, 1 - gc]) / 2)


def overwrite(rng, text, word, at=None):
    at = rng.integers(len(text) - len(word) + 1) if at is None else at
    return text[:at] + word + text[at + len(word) :]


def mutate(rng, text, rate, letters=DNA.letters):
    """Each letter is drawn afresh with this probability."""
    fresh = random_letters(rng, len(text), letters)
    return "".join(new if hit else old for old, new, hit in zip(text, fresh, rng.random(len(text)) < rate, strict=True))


def plant(rng, texts, word, share):
    return [overwrite(rng, text, word) if word and rng.random() < share else text for text in texts]


def clean(rng, count, length, word="", share=0.3):
    return plant(rng, [random_dna(rng, length) for _ in range(count)], word, share)


def paired(rng, first, second, together, alone):
    """600 sequences. 360 have `first` near the centre, a share of them with `second` 4 letters after it."""
    texts = clean(rng, 600, 120, second, alone)
    for index in rng.permutation(600)[:360].tolist():
        word = first + (random_dna(rng, 4) + second if rng.random() < together else "")
        texts[index] = overwrite(rng, texts[index], word, rng.integers(50, 60))
    return texts


def copies(rng, count, length, word="", share=0.3):
    return [text for text in clean(rng, count, length, word, share) for _ in range(rng.choice([1, 2, 3, 8]))]


def reverse_complements(rng, count, length, word="", share=0.3):
    texts = clean(rng, count, length, word, share)
    return texts + [DNA.reverse_complement(text) for text in texts]


def near_copies(rng, count, length, word="", share=0.3):
    return [mutate(rng, text, 0.06) for text in copies(rng, count, length, word, share)]


def overlaps(rng, count, length, word="", share=0.3):
    """As clustered crosslink sites or the summits of one peak give."""
    step = length // 10
    loci = [
        random_dna(rng, 2 * step) + text + random_dna(rng, 2 * step) for text in clean(rng, count, length, word, share)
    ]
    return [locus[start : start + length] for locus in loci for start in range(0, rng.integers(1, 6) * step, step)]


def repeats(rng, count, length, word="", share=0.3):
    """A fifth of the sequences hold a piece of one transposon, on either strand, 12% diverged from its ancestor."""
    ancestor, size = random_dna(rng, length + 50), max(length * 2 // 3, min(length, 60))
    texts = clean(rng, count, length)
    for index in np.flatnonzero(rng.random(count) < 0.2):
        start = rng.integers(len(ancestor) - size + 1)
        piece = mutate(rng, ancestor[start : start + size], 0.16)
        texts[index] = overwrite(rng, texts[index], DNA.reverse_complement(piece) if rng.random() < 0.5 else piece)
    return plant(rng, texts, word, share)


def skewed(rng, count, length, word="", share=0.3):
    return plant(rng, [random_dna(rng, length, 0.2) for _ in range(count)], word, share)


def mixed_gc(rng, count, length, word="", share=0.3):
    return plant(rng, [random_dna(rng, length, rng.choice([0.3, 0.45, 0.7])) for _ in range(count)], word, share)


def gc_hump(rng, count, length, word="", share=0.3):
    side = length // 3
    parts = ((side, 0.4), (length - 2 * side, 0.55), (side, 0.4))
    return plant(rng, ["".join(random_dna(rng, *part) for part in parts) for _ in range(count)], word, share)


def unequal_lengths(rng, count, length, word="", share=0.3):
    lengths = np.clip(rng.lognormal(np.log(length), 0.6, count), 30, None).astype(int)
    return plant(rng, [random_dna(rng, each) for each in lengths], word, share)


def masked(rng, count, length, word="", share=0.3):
    texts = [overwrite(rng, text, "N" * rng.integers(length // 2)) for text in clean(rng, count, length)]
    return plant(rng, texts, word, share)


def homologues(rng, count, length, word="", share=0.3):
    """Protein families of one to five members, about half identical. The planted word is conserved in a family."""
    texts = []
    for _ in range(count):
        ancestor, at = random_letters(rng, length, PROTEIN.letters), rng.integers(length - len(word) + 1)
        site = word if rng.random() < share else ""
        members = [mutate(rng, ancestor, 0.3, PROTEIN.letters) for _ in range(rng.choice([1, 1, 2, 5]))]
        texts += [overwrite(rng, member, site, at) for member in members]
    return texts


DNA_NULLS = (
    clean,
    copies,
    reverse_complements,
    near_copies,
    overlaps,
    repeats,
    skewed,
    mixed_gc,
    gc_hump,
    unequal_lengths,
    masked,
)


def null_set(generator, seed, count, length, word="", share=0.3):
    texts = generator(np.random.default_rng(seed), count, length, word, share)
    return SequenceSet.from_strings(texts, PROTEIN if generator is homologues else DNA)
