from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from motiftui.datasets import derive
from motiftui.datasets.genome_controls import draw_gc_matched
from motiftui.formats.sequences.records import parse_records
from motiftui.model.alphabet import DNA
from motiftui.model.errors import InputError
from tests.data import random_strings
from tests.formats.saving import read_peaks, saved

# Stretches of rising GC, with a gap after each.
CHROMOSOME = ("N" * 100).join(
    random_strings(seed, 1, 9900, frequencies=[(1 - gc) / 2, gc / 2, gc / 2, (1 - gc) / 2])[0]
    for seed, gc in enumerate([0.3, 0.3, 0.3, 0.5, 0.7])
)


@pytest.fixture
def genome(tmp_path):
    return saved(tmp_path, f">chr1\n{CHROMOSOME}\n", "gzip", "genome")


@pytest.fixture
def peaks(tmp_path, genome):
    rows = [
        f"chr1 {start} {start + 100 + n} p{n} 0 {'+-'[n % 3 == 0]}" for n, start in enumerate(range(30100, 49000, 900))
    ]
    return read_peaks(saved(tmp_path, "\n".join(rows + rows[:2])), genome)


def assert_origins_hold(records):
    for (_, start, strand), letters in zip(records.origins, records.letters, strict=True):
        cut = CHROMOSOME[start : start + len(letters)]
        assert letters.decode() == (cut if strand > 0 else DNA.reverse_complement(cut))


def test_origins_follow_the_letters(peaks):
    trimmed, first, distinct = derive.trim(peaks, 105), derive.keep_top(peaks, 3), derive.drop_duplicates(peaks)
    assert max(map(len, trimmed.letters)) == 105 and trimmed.letters[9] == peaks.letters[9][2:-2]
    assert (first.names, distinct.names) == (peaks.names[:3], peaks.names[:-2])
    for records in (trimmed, first, distinct):
        assert_origins_hold(records)


def test_only_mixed_case_marks_repeats():
    masked = derive.mask_repeats(parse_records(">a\nAC-gt\n>b\nacgta\n"))
    assert (masked.letters, masked.aligned) == ([b"ACNN", b"NNNNN"], ["AC-NN", "NNNNN"])
    assert derive.mask_repeats(parse_records(">a\nacgt\n")).letters == [b"acgt"]


def test_a_shuffle_keeps_pairs_and_loses_its_place(peaks):
    shuffled = derive.shuffle(peaks, 1)
    assert shuffled.origins is None and shuffled.letters != peaks.letters
    assert [Counter(pairwise(each)) for each in shuffled.letters] == [Counter(pairwise(each)) for each in peaks.letters]


def test_controls_match_and_overlap_nothing(peaks, genome):
    controls = draw_gc_matched(peaks, genome, 1)
    assert_origins_hold(controls)
    for control, peak in zip(controls.letters, peaks.letters, strict=True):
        assert len(control) == len(peak) and b"N" not in control
        assert abs(len(control.translate(None, b"AT")) - len(peak.translate(None, b"AT"))) <= 2
    cover = np.zeros(len(CHROMOSOME))
    for records in (derive.drop_duplicates(peaks), controls):
        for origin, letters in zip(records.origins, records.letters, strict=True):
            cover[origin.start : origin.start + len(letters)] += 1
    assert cover.max() == 1
    assert draw_gc_matched(peaks, genome, 1).names == controls.names != draw_gc_matched(peaks, genome, 2).names


def test_refusals_name_the_cause(peaks, genome, tmp_path):
    with pytest.raises(InputError, match="Only DNA"):
        draw_gc_matched(parse_records(">a\nMKLVEEF"), genome, 1)
    with pytest.raises(InputError, match="no room"):
        draw_gc_matched(peaks, saved(tmp_path, ">c\nACGT\n", "gzip"), 1)
    for function in (derive.keep_top, derive.trim):
        with pytest.raises(InputError, match="1 or more"):
            function(peaks, 0)


def test_controls_avoid_the_set_under_another_name_for_its_chromosome(peaks, genome):
    renamed = [origin._replace(chromosome=f"chr{origin.chromosome}".replace("chrchr", "")) for origin in peaks.origins]
    controls = draw_gc_matched(replace(peaks, origins=renamed), genome, 1)
    assert controls.names == draw_gc_matched(peaks, genome, 1).names
