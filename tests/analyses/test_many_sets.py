"""Enrichment in several sets, and how the analyses are shown."""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import pytest

from motiftui.algorithms.search import search
from motiftui.analyses.central.result import Result as CentralResult
from motiftui.analyses.enrich import comparisons, export
from motiftui.analyses.enrich.heat_map import lay_out_heat_map
from motiftui.analyses.enrich.run import EnrichmentTest, choose_targets, measure_enrichment, run
from motiftui.analyses.enrich.spec import Options
from motiftui.analyses.exports import export_result
from motiftui.analyses.inputs import Inputs, InputSet, SetContents
from motiftui.analyses.spacing.result import Result as SpacingResult
from motiftui.analyses.spacing.run import screen_spacing
from motiftui.formats.motifs.jaspar import jaspar_core
from motiftui.model.errors import ParameterError
from motiftui.model.names.labelled import LabelledMotif
from motiftui.model.sequences import SequenceSet, join_sets
from motiftui.runtime.context import Context
from motiftui.views.analyses import central, enrich, spacing
from motiftui.views.parts.charts import CURVE
from motiftui.views.parts.text import Canvas
from tests import nulls
from tests.analyses.awkward import PARTNER, WORD, draw, markov
from tests.analyses.direct import input_set, measure_centrality
from tests.data import public_set
from tests.naive.scan import random_motif, word_motif

WORDS = [WORD, PARTNER, "TTGGCACTCA", WORD[:-1]]
MOTIFS = [*map(word_motif, WORDS), *(replace(random_motif(seed, 9), consensus="N" * 9) for seed in range(10))]
LABELLED = [LabelledMotif(f"m{index}", motif) for index, motif in enumerate(MOTIFS)]


def enrich_sets(sets, control=None, motifs=LABELLED, **values):
    def given(name, sequences):
        return InputSet(name, lambda: SetContents(sequences, None, ""))

    inputs = Inputs({"motifs": motifs}, {"set": [given(*each) for each in sets.items()]})
    if control:
        inputs.sets["control"] = [given("control", control)]
    return run(Options(motifs="motifs", set=tuple(sets), **values), inputs, Context())


def show(view, result, width=80):
    lines = list(view.render(result, Canvas(width, 24)))
    assert max(line.cell_len for line in lines) <= width
    return "\n".join(line.plain for line in lines)


@pytest.fixture(scope="module")
def sets():
    rng = np.random.default_rng(1)
    kinds = {"[liver]": (0.42, 100), "heart $1": (0.48, 150), "a brain with a long name": (0.52, 220)}
    return {
        name: draw(partial(markov, gc=gc, length=length), rng, 300, word, 0.3)
        for (name, (gc, length)), word in zip(kinds.items(), WORDS, strict=False)
    }


@pytest.mark.parametrize("common_control", [False, True])
def test_each_set_gives_its_own_motif_and_no_other(sets, common_control):
    control = draw(markov, np.random.default_rng(2), 600) if common_control else None
    rows = export.document(enrich_sets(sets, control))
    assert len(rows) == 3 * len(MOTIFS)
    found = {(row["set"], row["index"]) for row in rows if row["log10_evalue"] < -2}
    assert found == {*zip(sets, range(3), strict=True), ("[liver]", 3)}


def test_a_family_is_one_row_unless_all_motifs_are_asked_for(sets):
    result = enrich_sets(sets)
    assert sorted(sorted(family.members) for family in result.families) == [[0, 3], [1], [2]]
    heat_map = lay_out_heat_map(result, 10)
    shaded = [[fold is not None for fold in row.folds] for row in heat_map.rows]
    assert shaded == np.eye(3, dtype=bool).tolist()
    assert len(lay_out_heat_map(enrich_sets(sets, all_motifs=True), 10).rows) == 4
    one = {"liver": sets["[liver]"]}
    assert " +1" in show(enrich, enrich_sets(one))
    assert all(f"m{index} " in show(enrich, enrich_sets(one, all_motifs=True), 160) for index in range(len(MOTIFS)))


@pytest.mark.parametrize("width", [60, 80, 160])
def test_the_heat_map_names_its_sets_and_has_a_legend(sets, width):
    text = show(enrich, enrich_sets(sets), width)
    assert all(each in text for each in ("[liver]", "heart $1", "a brain with", "8+", "not significant"))


def test_the_corrected_differences_are_stated(sets):
    result = enrich_sets({"liver": sets["[liver]"]}, sets["heart $1"])
    assert "length, 100 against 150" in result.notes[1] and "GC content, 42." in result.notes[1]
    assert export.document(result)[0]["corrected"] in result.notes[1]


def test_bins_run_from_the_highest_scores_down():
    rng = np.random.default_rng(1)
    sequences = join_sets([draw(markov, rng, 400), draw(markov, rng, 200, WORD, 0.4), draw(markov, rng, 5)])
    scored = replace(sequences, scores=np.append(np.arange(600.0), [np.nan] * 5))
    result = enrich_sets({"scored": scored}, bins=3)
    assert [each.name for each in result.comparisons] == ["400 to 599", "200 to 399", "0 to 199"]
    assert {row.set for row in result.rows if row.significant} == {0}
    for unusable, cause in ((sequences, "has none"), (replace(sequences, scores=np.ones(605)), "all 1")):
        with pytest.raises(ParameterError, match=cause):
            enrich_sets({"scored": unusable}, bins=3)


def test_the_three_tests_are_shown_and_drawn():
    sequences = draw(markov, np.random.default_rng(1), 300, f"{WORD}...{PARTNER}", 0.3, 5)
    centrality = CentralResult(LABELLED, measure_centrality(MOTIFS, sequences))
    partners = screen_spacing(MOTIFS[0], MOTIFS, sequences, context=Context(2))
    assert (partners[0].index, partners[0].spacing.gaps[0].gap) == (1, 3)
    screened = SpacingResult(LABELLED[0], LABELLED[1], partners[0].spacing, LABELLED, partners)
    assert f"m1     {PARTNER}  downstream  same" in show(spacing, screened)
    assert show(central, centrality).count(CURVE) > 100
    for kind, result in (("enrich", enrich_sets({"a": sequences})), ("central", centrality), ("spacing", screened)):
        assert b"<svg" in b"".join(export_result(kind, result, "svg"))


def test_gata_goes_to_the_heart():
    sets = {name: public_set(f"enhancers/{name}.fa.gz") for name in ("heart", "limb")}
    rows = measure_enrichment(jaspar_core("vertebrates"), sets)
    heart, limb = ([row.name.upper() for row in rows if row.significant and row.set == number] for number in range(2))
    assert heart[0].startswith("GATA") and not any(name.startswith("GATA") for name in limb)


def test_a_motif_that_was_found_in_a_set_pays_for_the_search_there():
    rng = np.random.default_rng(1)
    own, other = draw(markov, rng, 300, WORD, 0.4), draw(markov, rng, 300)

    def test(log10_evalue, searched="its checksum", **sets):
        motifs = [LabelledMotif("1.1", replace(MOTIFS[0], log10_evalue=log10_evalue), searched=searched)]
        sets = {name: [input_set(each)] for name, each in {"set": own, **sets}.items()}
        return run(Options(motifs="1", set=("own",)), Inputs({"motifs": motifs}, sets), Context()).rows[0].log10_pvalue

    assert test(-99) == test(-99, searched=None) < -20
    assert test(-99, control=other) == pytest.approx(test(-99, None, control=other) + len(WORD) * np.log10(4) / 2, 0.01)
    assert test(-3) == test(-3, control=other) == -3 and test(2) == test(None) == 0


def test_among_very_many_sets_each_meets_a_sample_of_the_others(monkeypatch):
    monkeypatch.setattr(comparisons, "_OTHERS_PER_TARGET", 3)
    monkeypatch.setattr(comparisons, "_ENOUGH_OTHERS", 0)
    rng = np.random.default_rng(1)
    result = enrich_sets({f"set{each}": draw(markov, rng, 100, WORD, float(each == 4)) for each in range(8)})
    assert [each.controls for each in result.comparisons] == [3 * each.targets for each in result.comparisons]
    assert {row.set for row in result.rows if row.significant} == {4}
    [own] = [row for row in result.rows if (row.set, row.index) == (4, 0)]
    assert own.target_share > 0.7 and own.control_share < 0.05


def test_a_motif_that_two_sets_share_does_not_favour_the_one_that_it_was_fitted_to():
    """The fit is the choice of the best of a word's many variants, in a set where all are as common as elsewhere."""
    rng = np.random.default_rng(1)
    words = ["".join(letters) for letters in product("ACGT", repeat=4)]
    motifs = [replace(word_motif(f"GA{word}"), log10_evalue=-50.0) for word in words]
    targets = choose_targets({"own": draw(markov, rng, 300)}, 1)
    control, everywhere = draw(markov, rng, 1200), {(0, index) for index in range(len(motifs))}
    plain, corrected = (
        EnrichmentTest(motifs, targets, control, 1, fitted).run(None, Context())[0].log10_pvalue
        for fitted in ((), everywhere)
    )
    assert plain < -1.3 < corrected


def test_a_discovered_motif_is_enriched_over_only_a_set_that_lacks_it():
    def draw_sites(rng, count):
        texts = nulls.clean(rng, count, 80)
        texts[::2] = [nulls.overwrite(rng, text, nulls.mutate(rng, WORD, 0.15)) for text in texts[::2]]
        return SequenceSet.from_strings(texts)

    for seed in range(4):
        rng = np.random.default_rng(seed)
        own, controls = draw_sites(rng, 150), (draw_sites(rng, 600), nulls.null_set(nulls.clean, seed + 9, 600, 80))
        motifs, targets = search("discover", own, motifs=1, known=False).motifs, choose_targets({"own": own}, 1)
        shared, lacked = (EnrichmentTest(motifs, targets, each, 1, {(0, 0)}).run(None, Context()) for each in controls)
        assert not shared[0].significant and lacked[0].log10_pvalue < -10
