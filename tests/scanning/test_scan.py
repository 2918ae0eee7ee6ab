import re
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from motiftui.formats.sequences.stream import FastaChunks
from motiftui.model.alphabet import DNA, PROTEIN
from motiftui.model.errors import InputError
from motiftui.model.gaps import Gap
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from motiftui.scanning import batches, stream, windows
from motiftui.scanning.matrices import sieve, sieve_kernels
from motiftui.scanning.matrices.finder import site_distribution, site_weights
from motiftui.scanning.patterns import matching
from motiftui.scanning.scan import find_sites, scan_own_set
from motiftui.scanning.windows import find_best_windows
from tests.answers import Recorder
from tests.naive import scan as naive
from tests.naive.scan import ragged_set, random_motif
from tests.scanning.direct import scan, scan_pattern


def places(sites, *fields):
    return sites[list(fields or ("sequence", "start", "strand"))].tolist()


@pytest.mark.parametrize(("alphabet", "both"), [(DNA, True), (DNA, False), (PROTEIN, False)])
@pytest.mark.parametrize("width", [1, 2, 5, 8, 21, 40])
def test_best_scores_are_those_of_the_plain_loop(alphabet, both, width):
    sequences = ragged_set(width, alphabet, (0, 3, 40, 1, 33, 64, 8300 if width == 8 else 150, 70, 0))
    weights = np.random.default_rng(width).normal(0, 2, (width, alphabet.size))
    expected = np.full(len(sequences), -np.inf)
    for index, _, _, score in naive.scored_windows(weights, sequences, both):
        expected[index] = max(expected[index], score)
    assert find_best_windows(weights, sequences, both).score == pytest.approx(expected)


@pytest.mark.parametrize(("alphabet", "both"), [(DNA, True), (DNA, False), (PROTEIN, False)])
@pytest.mark.parametrize("keep", ["all", "best", "disjoint"])
@pytest.mark.parametrize("width", [1, 4, 7, 18])
def test_a_matrix_rule_gives_the_sites_of_the_plain_loop(alphabet, both, keep, width):
    sequences, motif = ragged_set(width, alphabet), random_motif(width, width, alphabet)
    rows = list(naive.scored_windows(log_odds(motif.matrix, motif.background), sequences, both))
    threshold = sorted(row[3] for row in rows)[-30]
    motif = random_motif(width, width, alphabet, Rule("matrix", threshold, keep, both))
    expected = naive.kept([row for row in rows if row[3] >= threshold - 1e-9], width, keep)
    assert places(find_sites(motif, sequences)) == expected


@pytest.mark.parametrize("keep", ["all", "best", "disjoint"])
@pytest.mark.parametrize("word", ["GATTAC", "GAATTC", "AAAAA"])
def test_a_word_rule_counts_mismatches(word, keep):
    sequences = ragged_set(3)
    weights = np.array([[-(letter != each) for each in "ACGT"] for letter in word])
    rows = [row for row in naive.scored_windows(weights, sequences, True) if row[3] >= -2]
    motif = random_motif(0, len(word), rule=Rule("word", 2, keep, True), consensus=word)
    assert places(find_sites(motif, sequences)) == naive.kept(rows, len(word), keep)


@pytest.mark.parametrize(
    ("pattern", "expression"),
    [
        ("AR..T", "A[AG]..T"),
        ("A-x(2,4)-{A}-G(1,2)-T.", "A.{2,4}[CGT]G{1,2}T"),
        ("G-G-*-C-[AT](0-2)-C", "GG.*C[AT]{0,2}C"),
        ("<x(0,5)-A", "^.{0,5}A"),
        ("W-x(1,6)>", "[AT].{1,6}$"),
    ],
)
def test_a_pattern_rule_gives_the_shortest_match_from_each_start(pattern, expression):
    sequences, expected = ragged_set(5), {}
    compiled = re.compile(expression.replace(".", "[ACGT]").removesuffix("$"))
    for index in range(len(sequences)):
        size = len(sequences[index])
        for strand, text in ((-1, DNA.reverse_complement(sequences.text(index))), (1, sequences.text(index))):
            for start in range(size):
                ends = [size] if expression.endswith("$") else range(start + 1, size + 1)
                if end := next((end for end in ends if compiled.fullmatch(text, start, end)), None):
                    expected[(index, start, end) if strand > 0 else (index, size - end, size - start)] = strand
    sites = find_sites(random_motif(0, 4, rule=Rule("pattern", both_strands=True), consensus=pattern), sequences)
    assert expected
    assert places(sites, "sequence", "start", "end", "strand") == sorted(
        (*key, value) for key, value in expected.items()
    )


@pytest.mark.parametrize("pattern", ["A-x(1,9)-GGC-x(0,2)-T", "GAT-*-CC", "GATTACAGATT-x(1,2)-A", "A(1,3)-C(2,4)"])
def test_seeding_a_flexible_pattern_loses_no_site(monkeypatch, pattern):
    sequences = ragged_set(1, lengths=[0, 5, 900, *[30] * 100])
    plain = scan_pattern(pattern, sequences).sites
    monkeypatch.setattr(matching, "_MIN_LETTERS_TO_SEED", 0)
    assert scan_pattern(pattern, sequences).sites.tobytes() == plain.tobytes()


def test_the_portable_sieve_agrees_with_the_vector_one():
    codes = ragged_set(1, lengths=[500]).codes
    stranded = sieve.stack_strands(np.random.default_rng(1).normal(0, 2, (9, 4)), True)
    tables, shifts = sieve.build_sieve_tables(stranded, 18, True)
    (symbols, vector), (_, plain) = sieve.allocate_buffers(9), sieve.allocate_buffers(9)
    sieve_kernels._fill_symbols(codes, 3, 490, True, symbols)
    sieve_kernels.sum_pair_losses(vector, symbols, 480, tables, shifts, True)
    sieve_kernels.sum_losses(plain, symbols, 480, tables, shifts, True)
    assert np.array_equal(vector[:480], plain[:480])
    assert plain[:480].min() < 100 < plain[:480].max() == 255


@pytest.mark.parametrize(("alphabet", "width"), [(DNA, 5), (DNA, 6), (PROTEIN, 3)])
def test_a_scan_gives_every_window_with_a_small_pvalue(alphabet, width):
    sequences, motif, both = ragged_set(2, alphabet), random_motif(4, width, alphabet), alphabet == DNA
    background = sequences.frequencies(both)
    weights = site_distribution(motif, background).weights
    assert weights == pytest.approx(site_weights(motif, background), abs=0.01)
    scores, chances = naive.all_words(weights, background)
    rows = [(*row, chances[scores >= row[3] - 1e-9].sum()) for row in naive.scored_windows(weights, sequences, both)]
    qvalues = false_discovery_control([row[4] if row[4] <= 0.05 else 1 for row in rows])
    expected = [(*row, qvalue) for row, qvalue in zip(rows, qvalues, strict=True) if row[4] <= 0.05]
    [hits] = scan([motif], sequences, pvalue=0.05, background=background)
    assert places(hits.sites) == [row[:3] for row in expected] != []
    figures = np.column_stack([hits.scores, 10 ** hits.sites["log10_pvalue"], 10**hits.log10_qvalues])
    assert figures == pytest.approx(np.array([row[3:] for row in expected]), rel=1e-5, abs=1e-9)
    words = [sequences.text(*site) for site in places(hits.sites, "sequence", "start", "end")]
    read = [
        DNA.reverse_complement(word) if strand < 0 else word
        for word, strand in zip(words, hits.sites["strand"], strict=True)
    ]
    assert hits.letters.astype(str).tolist() == read


@pytest.mark.parametrize("seed", range(3))
def test_hit_rates_on_at_rich_sequence_match_the_pvalue(seed):
    codes = np.random.default_rng(seed).choice(4, 2_200_000, p=[0.4, 0.1, 0.1, 0.4]).astype(np.uint8)
    sequences = SequenceSet(DNA, codes, np.array([0, len(codes)]), ["random"])
    [hits] = scan(
        [random_motif(seed, 14)], sequences, pvalue=1e-3, background=sequences.frequencies(), context=Context(2)
    )
    assert len(hits) == pytest.approx(2 * len(codes) * 1e-3, rel=0.06)


def test_a_motifs_own_set_is_scanned_by_its_rule():
    sequences, motif = ragged_set(1), random_motif(1, 6, rule=Rule("matrix", 1.0, "disjoint", True))
    [hits] = scan_own_set([motif], sequences)
    assert hits.sites.tolist() == find_sites(motif, sequences).tolist() != []


@pytest.mark.parametrize("text", ["", "N" * 50, "AC"])
def test_sets_with_no_window_have_no_sites(text):
    sequences = SequenceSet.from_strings([text])
    assert len(scan([random_motif(0, 8)], sequences, pvalue=1)[0]) == 0
    assert not any(
        len(scan_pattern(pattern, sequences, edits=edits))
        for pattern in ("NNNN", "A-x(1,3)-CCG")
        for edits in range(pattern.count("G") + 1)
    )


@pytest.mark.parametrize("edits", [1, 2])
def test_edits_give_the_best_of_overlapping_matches(edits):
    word, sequences = "GATTACA", ragged_set(edits, lengths=(5, 300, 0, 300))
    hits = scan_pattern(word, sequences, edits=edits)
    found = list(zip(places(hits.sites, "sequence", "start", "end"), hits.scores, strict=True))
    assert [naive.edit_distance(word, letters) for letters in hits.letters.astype(str)] == hits.scores.tolist() != []
    assert hits.scores.max() <= edits
    assert all(a[0] < b[0] or a[2] <= b[1] for (a, _), (b, _) in pairwise(found))
    for index in range(len(sequences)):
        text = sequences.text(index)
        for start, length in product(range(len(text)), range(7 - edits, 8 + edits)):
            piece = text[start : start + length]
            errors = min(naive.edit_distance(each, piece) for each in (word, DNA.reverse_complement(word)))
            if errors <= edits and "N" not in piece:
                near = [
                    score for site, score in found if site[0] == index and site[1] < start + length and start < site[2]
                ]
                assert min(near) <= errors


@pytest.mark.parametrize(
    ("pattern", "options", "expected"),
    [
        ("GATTACA", {"edits": 1}, [(2, 8, 1), (12, 19, 1)]),
        ("GATTACA", {"mismatches": 1}, [(12, 19, 1)]),
        ("GAT-x(0,1)-ACA", {"mismatches": 1}, [(2, 8, 0), (12, 19, 1)]),
        ("<CCGTT", {"mismatches": 1}, [(0, 5, 1)]),
        ("<CGTT", {"mismatches": 1}, []),
        ("TAGAC>", {"edits": 1}, [(15, 21, 1)]),
        ("<GGTCTA", {"edits": 1, "both_strands": True}, [(15, 21, 0)]),
    ],
)
def test_errors_work_with_gaps_and_anchors(pattern, options, expected):
    hits = scan_pattern(
        pattern, SequenceSet.from_strings(["CCGATACACCCCGATTAGACC"]), **{"both_strands": False} | options
    )
    assert list(zip(hits.sites["start"], hits.sites["end"], hits.scores, strict=True)) == expected


@pytest.mark.parametrize(("gathered", "batch", "size"), [(1, 99, 3), (50, 7, 37), (10**6, 1, 100)])
def test_a_stream_gives_the_sites_of_the_whole_set(tmp_path, monkeypatch, gathered, batch, size):
    sequences = ragged_set(7, lengths=(3, 170, 1, 90, 8))
    path = tmp_path / "genome.fa"
    path.write_text("".join(f">{name}\n{sequences.text(index)}\n" for index, name in enumerate(sequences.names)))
    motifs = [random_motif(width, width) for width in (3, 9)] + [
        replace(random_motif(1, 8), gap=Gap(3, 1, (0.3, 0.4, 0.3)))
    ]
    patterns = [("ASW", {}), ("A-x(1,5)-GG", {}), ("GATTAC", {"edits": 2}), ("<N(0,4)A", {}), ("GG*CCC", {})]

    def scan_all(source):
        return scan(motifs, source, pvalue=0.1) + [scan_pattern(text, source, **options) for text, options in patterns]

    whole = scan_all(sequences)
    monkeypatch.setattr(batches, "_GATHERED", gathered)
    monkeypatch.setattr(stream, "_BATCH_LETTERS", batch)
    for a, b in zip(whole * 2, scan_all(FastaChunks(path, size=size)) + scan_all(sequences), strict=True):
        assert len(a) > 0
        assert (a.sites.tobytes(), a.letters.tolist(), a.names) == (b.sites.tobytes(), b.letters.tolist(), b.names)
        assert a.log10_qvalues == pytest.approx(b.log10_qvalues, nan_ok=True)
    recorder = Recorder()
    scan(motifs, FastaChunks(path, size=size), pvalue=0.1, context=Context(1, recorder))
    assert recorder.fractions == sorted(recorder.fractions)
    assert recorder.fractions[-1] == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda each: scan([random_motif(0, 5, PROTEIN)], each), "is protein, but"),
        (lambda each: scan([random_motif(0, 5)], each, pvalue=0), "above 0"),
        (lambda each: scan([random_motif(0, 5)], each, pvalue=np.nan), "above 0"),
        (lambda each: find_sites(random_motif(0, 5), each), "give a p-value"),
        (lambda each: scan([random_motif(0, 5)], each, background=[0.5, 0.5, 0, 0]), "above zero"),
        (lambda each: scan([random_motif(0, 5)], each, pvalue=0.5), "limit"),
        (lambda each: scan_pattern("NN", each), "limit"),
        (lambda each: scan_pattern("ACNNN", each, mismatches=2), "matches anything"),
        (lambda each: scan_pattern("ACGT", each, mismatches=1, edits=1), "one or the other"),
        (lambda each: scan_pattern("AC*GT", each, edits=1), "any length"),
    ],
)
def test_bad_requests_are_refused(monkeypatch, call, cause):
    monkeypatch.setattr(windows, "MOST_HITS", 100)
    with pytest.raises(InputError, match=cause):
        call(ragged_set(0))
