from dataclasses import replace

import numpy as np
import pytest

from motiftui.algorithms.affinity.model.modes import POSITIONS
from motiftui.analyses.inputs import Inputs
from motiftui.analyses.predict.models import AffinityModel, MotifModel
from motiftui.analyses.variants import run as variants
from motiftui.analyses.variants.spec import Options
from motiftui.model.gaps import Gap
from motiftui.model.matrices import log_odds
from motiftui.model.motif import Anchor, Rule
from motiftui.model.sequences import SequenceSet
from motiftui.runtime.context import Context
from tests.analyses.direct import label
from tests.binding import random_model
from tests.data import random_strings
from tests.naive.scan import word_motif

TEXTS = [*random_strings(1, 2, 30, "ACGTACGTACGTN"), *random_strings(2, 1, 70), "ACG", "NNNN", ""]
PLAIN = word_motif("GATTAC")
MODELS = {
    "affinity": AffinityModel(random_model(1)),
    "motifs": MotifModel([PLAIN, replace(word_motif("CCAGGT"), gap=Gap(2, 1, (0.2, 0.5, 0.3)))]),
    "anchored": MotifModel([replace(PLAIN, rule=Rule("matrix", anchor=Anchor(after=2)))]),
}


def score(model, texts):
    return model.score(SequenceSet.from_strings(texts), Context())


@pytest.mark.parametrize("name", MODELS)
def test_each_change_is_the_difference_of_two_predictions(name):
    model = MODELS[name]
    changes = model.score_changes(SequenceSet.from_strings(TEXTS), Context())
    places = [(text, at) for text in TEXTS for at in range(len(text))]
    mutants = [text if text[at] == "N" else text[:at] + new + text[at + 1 :] for text, at in places for new in "ACGT"]
    expected = score(model, mutants).reshape(-1, 4) - score(model, [text for text, _ in places])[:, None]
    assert np.abs(changes).max() > 0.5
    assert changes == pytest.approx(np.nan_to_num(expected), abs=0.005)
    assert np.isnan(score(model, TEXTS)[-2:]).all()


def test_one_motif_scores_the_bits_of_its_best_site():
    best = log_odds(PLAIN.matrix, PLAIN.background).max(axis=1).sum()
    assert score(MotifModel([PLAIN]), ["CCGATTACC", "CGTAATC"]) == pytest.approx([best, best], abs=0.005)


def test_variants_are_scored_by_the_models_prediction_around_them(tmp_path):
    model, genome = random_model(1, oriented=False), random_strings(1, 1, 200)[0]
    model.modes.values[:, POSITIONS] = 0
    ref, alt = genome[100], "ACGT".replace(genome[100], "")[0]
    paths = {"vcf": tmp_path / "calls.vcf", "genome": tmp_path / "genome.fa"}
    header = "##fileformat=VCFv4.2\n##contig=<ID=1>\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\n"
    paths["vcf"].write_text(f"{header}1\t101\tsnv\t{ref}\t{alt}\t.\t.\t.\n")
    paths["genome"].write_text(f">1\n{genome}\n")
    inputs = Inputs({"motifs": label([PLAIN])}, paths=paths, models={"motifs": model.to_arrays()})
    result = variants.run(Options(motifs="1", vcf="given", genome="given"), inputs, Context())
    expected = score(AffinityModel(model), [genome[85:100] + allele + genome[101:116] for allele in (ref, alt)])
    assert result.changes.scores.tolist() == [pytest.approx(expected, abs=1e-4)]
