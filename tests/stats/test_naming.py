from dataclasses import replace

import numpy as np
import pytest

from motiftui.analyses.identify.run import identify
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.formats.motifs.libraries import load_library
from motiftui.model.names.factors import factor_name, family_name, is_serial_name
from motiftui.model.names.matches import Match
from motiftui.model.sets.records import Origin
from motiftui.stats.comparison.naming import guess_group, name_matches, name_run_motifs
from tests.naive.scan import random_motif, word_motif
from tests.null_motifs import NULL_MOTIFS, null_motifs


def match(name, taxon, similarity=0.95, log10_evalue=-6.0, family="SOX-related factors"):
    return Match(name, name, log10_evalue - 3, log10_evalue, 0, 1, similarity, False, family, np.eye(4), taxon)


SOX = [match("D", "insects", 0.96), match("SOX2", "vertebrates"), match("Sox2", "vertebrates", 0.94)]


def as_found(name, seed=0):
    """A JASPAR motif as a search would find it: from 200 sites, with flat flanks."""
    [motif] = load_library(f"jaspar:{name}").motifs
    rng, flank = np.random.default_rng(seed), np.full((3, 4), 0.25)
    matrix = np.array([rng.dirichlet(200 * row + 1) for row in (*flank, *motif.matrix, *flank)])
    return replace(random_motif(0, 4), matrix=matrix)


@pytest.mark.parametrize("generator", NULL_MOTIFS)
def test_motifs_of_no_factor_are_seldom_named(generator):
    found = identify(null_motifs(generator, 7, 300), jaspar_core(), most=1)
    assert np.mean([each.naming is not None for each in found]) < 0.02
    assert np.mean([each.matches[0].log10_evalue < -2 for each in found]) < 0.04


@pytest.mark.parametrize(
    ("factor", "family"),
    [
        ("FOXA1", "FOX"),
        ("GABPA", "Ets"),
        ("MYC", "bHLH-ZIP"),
        ("SOX2", "SOX"),
        ("TP73", "p53"),
        ("ZFP42", "YY1-like"),
        ("CTCF", ""),
    ],
)
def test_a_known_motif_is_named_by_its_family_and_vertebrate_members(factor, family):
    [found] = identify([as_found(factor)], jaspar_core())
    assert found.naming.family == family
    assert factor in map(str.upper, found.naming.factors)
    assert set(found.naming.factors) <= {motif.name for motif in jaspar_core("vertebrates")}


def test_near_ties_go_to_vertebrates_unless_the_genome_or_other_motifs_point_elsewhere():
    zelda = [match("zld", "insects", 0.97, family="")]
    assert name_matches([SOX])[0].label == "SOX: SOX2"
    assert name_matches([SOX], "insects")[0].label == "SOX: D"
    assert [each.label for each in name_matches([SOX, zelda])] == ["SOX: D", "zld"]
    assert [each.label for each in name_matches([SOX, zelda], "vertebrates")] == ["SOX: SOX2", "zld"]


def test_a_distant_match_does_not_win_by_its_group():
    assert name_matches([[SOX[0], match("SOX9", "vertebrates", 0.8, -2.5)]])[0].factors == ("D",)


def test_a_motif_that_may_be_chance_gets_no_name():
    motifs = [replace(random_motif(0, 4), log10_evalue=each) for each in (-9.0, 1.0, -9.0)]
    assert [each.naming is not None for each in name_run_motifs(motifs, [SOX, SOX])] == [True, False, False]


@pytest.mark.parametrize(
    ("file", "chromosomes", "group"),
    [
        ("hg38.2bit", ["chr1"], "vertebrates"),
        ("Drosophila_melanogaster.BDGP6.dna.fa.gz", [], "insects"),
        ("TAIR10_chr_all.fas", ["Chr1"], "plants"),
        ("ce11.fa", ["chrI", "chrX"], "nematodes"),
        ("genome.fa", ["chr2L", "chrX"], "insects"),
        ("genome.fa", ["chrI", "chrXIV"], "fungi"),
        ("reference1.fa", ["chr1", "chrX"], None),
    ],
)
def test_a_genome_points_to_a_group(file, chromosomes, group):
    assert guess_group(f"/data/mm10/{file}", [Origin(name, 0, 1) for name in chromosomes]) == group


def test_names_are_as_people_say_them():
    names = ["AHR_HUMAN", "AHR.H12CORE.0.P.B", "PUM2_AB", "GATA3(Zf)/iTreg-Gata3-ChIP-Seq/Homer", "LIG_WW_1", "su(Hw)"]
    assert list(map(factor_name, names)) == ["AHR", "AHR", "PUM2", "GATA3", "LIG_WW_1", "su(Hw)"]
    families = ["Ets-related", "More than 3 adjacent zinc fingers", "POU domain factors::SOX-related factors"]
    assert list(map(family_name, families)) == ["Ets", "", "POU::SOX"]


def short(name, taxon, similarity, log10_evalue=-0.4, family="C4-GATA-related"):
    return match(name, taxon, similarity, log10_evalue, family)


GATA = [short("GATA2", "vertebrates", 0.96), short("elt-1", "nematodes", 0.93), short("Gata3", "vertebrates", 0.93)]
THIRD, WORM = short("GATA4", "vertebrates", 0.92), [short("pqm-1", "nematodes", 0.97, -1.8, "")]


def test_three_factors_of_the_sequences_group_name_a_short_motif():
    assert name_matches([[*GATA, THIRD]])[0].label == "GATA: GATA2, Gata3, GATA4"
    assert name_matches([[*GATA, THIRD]], "plants") == [None]
    for third in (replace(THIRD, name="GATA3"), replace(THIRD, similarity=0.8), replace(THIRD, family="Ets-related")):
        assert name_matches([[*GATA, third]]) == [None]


def test_a_short_match_of_another_group_gives_a_name_only_where_nothing_speaks_against_it():
    assert name_matches([WORM])[0].label == name_matches([WORM], "nematodes")[0].label == "pqm-1"
    assert name_matches([WORM], "vertebrates") == [None]
    assert [each and each.factors[0] for each in name_matches([[*GATA, THIRD], WORM])] == ["GATA2", None]
    assert [each and each.factors[0] for each in name_matches([SOX, WORM])] == ["SOX2", None]


@pytest.mark.parametrize(
    ("word", "library", "family"),
    [("AGATAAG", "jaspar", "GATA"), ("GTAAACA", "jaspar", "FOX"), ("GGTCAAC", "jaspar:plants", "WRKY")],
)
def test_a_familys_core_is_named(word, library, family):
    [found] = identify([word_motif(word)], load_library(library).motifs)
    assert found.naming.family == family


def test_the_number_that_a_search_gave_a_motif_is_no_factor():
    assert all(map(is_serial_name, ["", "1", "MEME-2", "motif_1", "1-TGACTCAT", "1-TGACTCAT,BestGuess:AP-1"]))
    assert not any(map(is_serial_name, ["CTCF", "E2F1", "NKX2-5", "MA0139.1"]))
