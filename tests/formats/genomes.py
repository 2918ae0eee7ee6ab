"""Writing genomes in 2bit, as UCSC's description of the format gives it."""

import re
import struct

import numpy as np


def two_bit_record(length, unknown_blocks, masked_blocks, packed):
    """Blocks are arrays of (start, end); `packed` has four bases a byte."""
    parts = [struct.pack("<I", length)]
    for blocks in (unknown_blocks, masked_blocks):
        starts, ends = np.array(blocks, "<u4").reshape(-1, 2).T
        parts += [struct.pack("<I", len(starts)), starts.tobytes(), (ends - starts).tobytes()]
    return b"".join([*parts, struct.pack("<I", 0), packed])


def write_two_bit_records(path, records):
    offset = 16 + sum(len(name) + 5 for name in records)
    with path.open("wb") as handle:
        handle.write(struct.pack("<4I", 0x1A412743, 0, len(records), 0))
        for name, record in records.items():
            handle.write(bytes([len(name)]) + name.encode() + struct.pack("<I", offset))
            offset += len(record)
        handle.writelines(records.values())
    return path


def write_two_bit(path, chromosomes):
    records = {}
    for name, letters in chromosomes.items():
        codes = np.array([max("TCAG".find(letter), 0) for letter in letters.upper() + "T" * (-len(letters) % 4)])
        packed = (codes.reshape(-1, 4) @ [64, 16, 4, 1]).astype(np.uint8).tobytes()
        unknown, masked = ([run.span() for run in re.finditer(each, letters)] for each in ("[Nn]+", "[a-z]+"))
        records[name] = two_bit_record(len(letters), unknown, masked, packed)
    return write_two_bit_records(path, records)
