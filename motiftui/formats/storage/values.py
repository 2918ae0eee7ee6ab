"""Dataclasses of plain values and arrays, as a line of JSON followed by the arrays' bytes. Reading runs no code.

The items of a long `Sequence` are packed one by one and read on demand, so that a screen need not wait for them all.
"""

import json
import math
import typing
import zlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import accumulate
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from motiftui.model.alphabet import Alphabet, parse_alphabet
from motiftui.model.mapped import Mapped

Value = TypeVar("Value")

_ARRAY = "$array"
_MOST_READ_AT_ONCE = 500  # items


def pack_values(value: Any, kind: Any = None) -> bytes:
    """Each field goes under its own name. `kind` is the value's type, where that is more than its class."""
    blocks: list[bytes] = []
    size = 0

    def describe(item: Any) -> Any:
        nonlocal size
        if isinstance(item, np.generic):
            return item.item()
        if not isinstance(item, np.ndarray) or item.dtype.hasobject:
            raise TypeError(f"A {type(item).__name__} cannot be stored.")
        blocks.append(item.tobytes())
        size += item.nbytes
        return {_ARRAY: [item.dtype.descr if item.dtype.names else item.dtype.str, item.shape, size - item.nbytes]}

    line = json.dumps(_converter().unstructure(value, kind), default=describe, separators=(",", ":"))
    return b"".join([line.encode(), b"\n", *blocks])


def unpack_values(data: bytes, kind: type[Value]) -> Value:
    """Raises ValueError where the data are damaged, or of another type."""
    start = data.index(b"\n") + 1

    def restore(item: dict[str, Any]) -> Any:
        if _ARRAY not in item:
            return item
        layout, shape, offset = item[_ARRAY]
        dtype = _parse_dtype(layout if isinstance(layout, str) else tuple(map(tuple, layout)))
        return np.frombuffer(data, dtype, math.prod(shape), start + offset).reshape(shape)

    try:
        return _structure(json.loads(data[:start], object_hook=restore), kind)
    except (TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"it is not laid out as expected ({error})") from error


@cache
def _parse_dtype(layout: str | tuple[tuple[str, str], ...]) -> np.dtype[Any]:
    return np.dtype(layout if isinstance(layout, str) else list(layout))


def _structure(values: Any, kind: Any) -> Any:
    return _structure_hook(kind)(values, kind)


def prepare_type(kind: type) -> None:
    """The converter writes code for each type at its first use."""
    _converter().get_unstructure_hook(kind)
    _structure_hook(kind)
    for field in typing.get_type_hints(kind).values():
        if _is_sequence(field):
            prepare_type(*typing.get_args(field))


@cache  # the converter forgets its own whenever it meets a new type
def _structure_hook(kind: Any) -> Callable[[Any, type], Any]:
    return _converter().get_structure_hook(kind)


@cache
def _converter() -> Any:
    import cattrs  # the listings do without it

    converter = cattrs.Converter(detailed_validation=False)
    converter.register_unstructure_hook_func(_is_array, lambda array: array)
    converter.register_structure_hook_func(_is_array, lambda array, kind: array.copy())  # aligned and writable
    converter.register_unstructure_hook(Alphabet, lambda alphabet: alphabet.definition)
    parse = cache(parse_alphabet)  # each of a library's thousands of motifs names the same one
    converter.register_structure_hook(Alphabet, lambda definition, kind: parse(definition))
    # Histograms are many and long, and cattrs would look up a hook for each number.
    converter.register_structure_hook_func(
        lambda kind: kind in (tuple[int, ...], tuple[float, ...]),
        lambda numbers, kind: tuple(map(typing.get_args(kind)[0], numbers)),
    )
    converter.register_unstructure_hook_factory(_is_sequence, lambda kind: partial(_pack_items, kind=kind))
    converter.register_structure_hook_func(_is_sequence, _unpack_items)
    return converter


def _is_sequence(kind: Any) -> bool:
    return typing.get_origin(kind) is Sequence


def _pack_items(items: Sequence[Any], kind: Any) -> Any:
    (item_kind,) = typing.get_args(kind)
    if len(items) <= _MOST_READ_AT_ONCE:
        return [_converter().unstructure(item, item_kind) for item in items]
    packed = [pack_values(item, item_kind) for item in items]
    offsets = np.array([0, *accumulate(map(len, packed))], "<i8")
    joined = np.frombuffer(b"".join(packed), np.uint8)
    return {"items": joined, "offsets": offsets, "checksum": _checksum(joined, offsets)}


def _unpack_items(stored: Any, kind: Any) -> Sequence[Any]:
    (item_kind,) = typing.get_args(kind)
    if isinstance(stored, list):
        return [_structure(item, item_kind) for item in stored]
    packed, offsets = stored["items"], stored["offsets"].tolist()
    if stored["checksum"] != _checksum(packed, stored["offsets"]):
        raise ValueError("it is damaged")

    @cache
    def unpack(index: int) -> Any:
        return unpack_values(packed[offsets[index] : offsets[index + 1]].tobytes(), item_kind)

    unpack(0)  # items of another type, like damage, are refused now, and not in the midst of drawing or writing
    return Mapped(unpack, range(len(offsets) - 1))


def _checksum(packed: NDArray[np.uint8], offsets: NDArray[np.int64]) -> int:
    return zlib.crc32(packed.data, zlib.crc32(offsets.data))


def _is_array(kind: Any) -> bool:
    origin = typing.get_origin(kind) or kind
    return np.ndarray in (origin, typing.get_origin(getattr(origin, "__value__", None)))  # NDArray may be an alias
