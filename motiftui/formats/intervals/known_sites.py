"""Placing a BED file's sites on the records of a set."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motiftui.formats.intervals.bed import ChromosomeNames, read_intervals
from motiftui.model.errors import InputError
from motiftui.model.results.report import Lengths
from motiftui.model.sets.records import Origin
from motiftui.model.sites import Sites, make_sites


def read_known_sites(
    path: Path | str, names: Sequence[str], lengths: Lengths, origins: Sequence[Origin] | None
) -> Sites:
    """True sites, from a BED file in the coordinates of the records or of the genome that they were cut from.

    A site in the genome is given to every record that it overlaps, cut to fit. Sites elsewhere are left out.
    """
    intervals = read_intervals(path).intervals
    index_of = {name: index for index, name in enumerate(names)}
    records_on: dict[str, list[tuple[int, int]]] = {}
    for index, origin in enumerate(origins or ()):
        records_on.setdefault(origin.chromosome, []).append((origin.start, index))
    for windows in records_on.values():
        windows.sort()
    chromosomes, longest = ChromosomeNames(records_on), int(max(lengths))
    rows, any_matched = [], False
    for site in intervals:
        if site.chromosome in index_of and site.chromosome not in records_on:
            index, any_matched = index_of[site.chromosome], True
            if site.end > lengths[index]:
                raise InputError(f"{path} has a site that ends at {site.end}, past the end of {site.chromosome}.")
            rows.append((index, site.start, site.end, site.strand))
        elif origins and (chromosome := chromosomes.find(site.chromosome)):
            windows, any_matched = records_on[chromosome], True
            overlapping = slice(bisect_right(windows, (site.start - longest, 0)), bisect_left(windows, (site.end, 0)))
            for record_start, index in windows[overlapping]:
                length, strand = int(lengths[index]), origins[index].strand
                start, end = max(site.start - record_start, 0), min(site.end - record_start, length)
                start, end = (start, end) if strand > 0 else (length - end, length - start)
                rows.append((index, start, end, site.strand * strand))
    if intervals and not any_matched:
        raise InputError(f"{path} names none of the set's sequences: it has {intervals[0].chromosome}, not {names[0]}.")
    return make_sites(*np.array([row for row in rows if row[1] < row[2]], np.int64).reshape(-1, 4).T)
