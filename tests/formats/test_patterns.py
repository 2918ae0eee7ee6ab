import pytest

from motiftui.formats.motifs.patterns import parse_pattern
from motiftui.model.alphabet import DNA, PROTEIN, RNA, parse_alphabet
from motiftui.model.errors import InputError


def spelled(text, alphabet):
    return [
        ("." if len(codes) == alphabet.size else "".join(alphabet.letters[code] for code in sorted(codes)), least, most)
        for codes, least, most in parse_pattern(text, alphabet).elements
    ]


@pytest.mark.parametrize("text", ["T-N3-R", "t n(3) [ag]", "U.{3}R", "T-x(3)-{CT}.", "T\u2013N3\u2013[^Y]"])
def test_spellings_of_one_nucleotide_pattern(text):
    assert spelled(text, DNA) == [("T", 1, 1), (".", 3, 3), ("AG", 1, 1)]
    assert spelled(text, RNA)[0] == ("U", 1, 1)


@pytest.mark.parametrize("gap", ["x(2,4)", "x(2-4)"])
def test_prosite_gaps_are_read_both_ways(gap):
    assert spelled(f"F-x(5)-N-{gap}-B-*-H", PROTEIN) == [
        ("F", 1, 1), (".", 5, 5), ("N", 1, 1), (".", 2, 4), ("DN", 1, 1), (".", 0, 2**31 - 1), ("H", 1, 1),
    ]  # fmt: skip


def test_a_closing_dot_is_a_wildcard_outside_prosite():
    assert parse_pattern("AT..G.", DNA).longest == 6


def test_a_custom_alphabet_keeps_its_x():
    assert spelled("x.", parse_alphabet("xyz")) == [("X", 1, 1), (".", 1, 1)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "at least one"),
        ("x(0,3)", "at least one"),
        ("AC[GT", "from '\\[GT'"),
        ("ACE", "'E'"),
        ("A(4,2)", "Nothing can match"),
        ("{N}", "Nothing can match"),
        ("A(99999)", "too long"),
    ],
)
def test_bad_patterns_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_pattern(text, DNA)
