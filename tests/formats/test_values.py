from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.storage import values
from motiftui.formats.storage.values import pack_values, unpack_values
from motiftui.model.motif import Motif
from motiftui.model.sites import make_sites


@dataclass
class Sample:
    motif: Motif | None
    figures: tuple[float, ...]
    arrays: dict[str, NDArray[Any]]


@dataclass
class Later(Sample):
    added: list[str] = field(default_factory=list)


@dataclass
class Library:
    motifs: Sequence[Motif]


def sample():
    motif = replace(jaspar_core()[0], sites=make_sites([1, 0], [2, 3], [8, 9]), log10_evalue=np.float32(-2.5))
    arrays = {"strided": np.arange(12).reshape(3, 4).T[::2], "empty": np.empty((0, 4)), "text": np.array([b"AC"])}
    return Sample(motif, (-np.inf, np.nan, 1e-320), arrays)


def test_values_come_back_exactly_and_a_later_field_takes_its_default():
    given = sample()
    back = unpack_values(pack_values(given), Later)
    np.testing.assert_equal((back.figures, back.arrays, back.added), (given.figures, given.arrays, []))
    assert back.motif.alphabet == given.motif.alphabet
    assert (back.motif.name, back.motif.log10_evalue) == (given.motif.name, -2.5)
    assert back.motif.sites.tobytes() == given.motif.sites.tobytes()
    assert back.motif.sites.dtype == given.motif.sites.dtype
    assert np.array_equal(back.motif.matrix, given.motif.matrix)


def test_objects_are_neither_written_nor_read_and_damage_is_a_value_error():
    with pytest.raises(TypeError):
        pack_values({"objects": np.array([print])})
    packed = pack_values(sample())
    for damaged in (packed[:-1], packed[:50], b"", packed.replace(b"<i8", b"|O8"), packed.replace(b"figures", b"x")):
        with pytest.raises(ValueError):
            unpack_values(damaged, Sample)


@pytest.mark.parametrize("count", [0, 3, 600])
def test_a_sequence_of_any_length_comes_back_whole_and_can_be_packed_again(count):
    given = jaspar_core()[:count]
    back = unpack_values(pack_values(unpack_values(pack_values(Library(given)), Library)), Library).motifs
    assert len(back) == count
    assert [motif.id for motif in back] == [motif.id for motif in given]
    assert all(np.array_equal(a.matrix, b.matrix) for a, b in zip(back[-2:], given[-2:], strict=True))


def test_an_item_of_a_long_sequence_is_read_once_and_only_when_it_is_asked_for(monkeypatch):
    packed, read = pack_values(Library(jaspar_core()[:600])), []
    monkeypatch.setattr(values, "unpack_values", lambda *given: read.append(given) or unpack_values(*given))
    back = unpack_values(packed, Library).motifs
    assert back[-1] is back[-1]
    assert len(read) == 2  # with the first


def test_a_long_sequence_with_a_damaged_item_or_of_another_type_is_refused_at_once():
    @dataclass
    class Other:
        motifs: Sequence[Sample]

    given = jaspar_core()[:600]
    packed, last = pack_values(Library(given)), b'"id":"%s"' % given[-1].id.encode()
    with pytest.raises(ValueError, match="damaged"):
        unpack_values(packed.replace(last, last.lower()), Library)
    with pytest.raises(ValueError, match="not laid out"):
        unpack_values(packed, Other)
