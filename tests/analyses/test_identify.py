from dataclasses import replace

import numpy as np
import pytest

from motiftui.analyses.identify.run import identify as identify_and_name
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.alphabet import DNA, PROTEIN, RNA
from motiftui.model.errors import InputError
from motiftui.model.matrices import reverse_complement
from motiftui.runtime.context import Context
from tests.naive import tomtom
from tests.naive.scan import random_motif
from tests.naive.tomtom import plain_similarity


def identify(*arguments, **options):
    return [each.matches for each in identify_and_name(*arguments, **options)]


@pytest.mark.parametrize(
    ("alphabet", "strands", "width"), [(DNA, (1, -1), 1), (DNA, (1, -1), 7), (RNA, (1,), 18), (PROTEIN, (1,), 6)]
)
def test_matches_are_those_of_the_plain_method(alphabet, strands, width):
    database = [replace(random_motif(seed, 1 + seed % 16, alphabet), name=str(seed)) for seed in range(64)]
    query = random_motif(99, width, alphabet)
    database[15] = replace(database[15], matrix=np.concatenate([query.matrix[::-1, ::-1], database[15].matrix])[:16])
    expected = list(tomtom.matches(query.matrix, [motif.matrix for motif in database], strands))
    [found] = identify([query], database, most=64)
    assert [match.log10_pvalue for match in found] == pytest.approx(np.log10(sorted(p for p, _ in expected)), abs=0.01)
    for match in found:
        assert (match.offset, match.strand) in expected[int(match.id)][1]
        placed = match.matrix if match.strand > 0 else reverse_complement(match.matrix)
        assert match.similarity == pytest.approx(plain_similarity(query.matrix, placed, match.offset), abs=1e-5)
    assert [match.id for match in identify([query], database, most=3)[0]] == [match.id for match in found[:3]]


def test_jaspar_matrices_match_themselves_first_on_either_strand():
    database = jaspar_core()
    queries = database[::13]
    flipped = [replace(motif, matrix=reverse_complement(motif.matrix)) for motif in queries]
    for motif, (best, *_) in zip(queries + flipped, identify(queries + flipped, database, Context(2)), strict=True):
        assert (best.id, best.offset, best.near_tie) == (motif.id, 0, False)
        assert best.similarity == pytest.approx(1, abs=1e-4)


def test_a_blurred_piece_of_a_motif_is_placed_and_its_family_ties():
    [fos] = [motif for motif in jaspar_core() if motif.name == "FOS::JUN" and motif.id.startswith("MA0099")]
    [ctcf] = [motif for motif in jaspar_core() if motif.id.startswith("MA0139")]
    piece = replace(ctcf, name="", matrix=0.9 * reverse_complement(ctcf.matrix[:-2]) + 0.025)
    first, second = identify([piece, fos], jaspar_core())
    assert (first[0].name, first[0].offset, first[0].strand, first[0].convincing) == ("CTCF", -2, -1, True)
    assert not first[-1].near_tie
    assert second[1].near_tie
    assert "Fos" in second[0].family or "Jun" in second[0].family


def test_a_database_of_one_motif_still_tells_a_match_from_none():
    motif = random_motif(1, 12)
    same, other = identify([motif, random_motif(2, 12)], [motif])
    assert same[0].log10_pvalue < -15
    assert other[0].log10_pvalue > -2


def test_the_widest_motifs_are_matched():
    query = random_motif(1, 300)
    [[match]] = identify([query], [replace(query, matrix=query.matrix[200:230])])
    assert (match.offset, match.strand) == (200, 1)
    assert match.log10_pvalue < -20


def test_a_flat_motif_has_finite_figures():
    flat = replace(random_motif(0, 5), matrix=np.full((5, 4), 0.25))
    [[match]] = identify([flat], [flat])
    assert np.isfinite([match.log10_pvalue, match.similarity]).all()


@pytest.mark.parametrize(
    ("query", "database", "cause"),
    [
        (random_motif(0, 5, PROTEIN), [random_motif(0, 5)], "protein"),
        (random_motif(0, 5, RNA), [random_motif(0, 5)], "cannot be used on RNA"),
        (random_motif(0, 5), [], "no motifs"),
        (random_motif(0, 301), [random_motif(0, 5)], "limit"),
    ],
)
def test_bad_input_is_named(query, database, cause):
    with pytest.raises(InputError, match=cause):
        identify([query], database)
