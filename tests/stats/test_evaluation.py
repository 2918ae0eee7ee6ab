import numpy as np
import pytest

from motiftui.model.errors import InputError
from motiftui.model.sites import make_sites
from motiftui.stats.comparison.accuracy import Accuracy, evaluate, match_sites


def letters(site):
    return {(site["sequence"], position) for position in range(site["start"], site["end"])}


def random_sites(rng, count):
    starts = rng.integers(40, size=count)
    return rng.permutation(make_sites(rng.integers(3, size=count), starts, starts + rng.integers(1, 21, count)))


def test_a_worked_example():
    truth = make_sites([0, 1], [10, 20], [18, 28])
    accuracy = evaluate(make_sites([0, 1, 1], [16, 27, 40], [24, 35, 48]), truth, [50, 50])
    assert accuracy == Accuracy(tp=3, fp=21, fn=13, tn=63, site_tp=1, site_fp=2, site_fn=1)
    correlation = np.corrcoef(np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], [3, 21, 13, 63], axis=1))[0, 1]
    expected = [3 / 16, 3 / 24, 63 / 84, correlation, 3 / 37, 1 / 2, 1 / 3]
    assert list(accuracy.measures().values()) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(30))
def test_counts_and_hits_match_sets_of_letters(seed):
    rng = np.random.default_rng(seed)
    predicted, truth = random_sites(rng, seed % 11), random_sites(rng, seed % 7)
    claimed, known = (set().union(*map(letters, sites)) for sites in (predicted, truth))
    pairs = [[4 * len(letters(ours) & letters(true)) >= len(letters(true)) for true in truth] for ours in predicted]
    pairs = np.array(pairs, bool).reshape(len(predicted), len(truth))
    right, found = match_sites(predicted, truth)
    assert (right.tolist(), found.tolist()) == (pairs.any(axis=1).tolist(), pairs.any(axis=0).tolist())
    counts = len(claimed & known), len(claimed - known), len(known - claimed), 180 - len(claimed | known)
    assert evaluate(predicted, truth, [60] * 3) == Accuracy(*counts, found.sum(), (~right).sum(), (~found).sum())


def test_undefined_measures_are_none_and_counts_pool():
    site = make_sites([0], [0], [5])
    missed, perfect = evaluate(make_sites(), site, [10]), evaluate(site, site, [10])
    assert (missed.precision, missed.correlation, missed.site_precision, missed.recall) == (None, None, None, 0)
    assert (perfect.correlation, (missed + perfect).recall, (missed + perfect).precision) == (1, 0.5, 1)


@pytest.mark.parametrize("site", [(1, 0, 5), (0, 8, 11), (0, -1, 3), (0, 4, 4)])
def test_sites_outside_the_set_are_refused(site):
    with pytest.raises(InputError, match="known site"):
        evaluate(make_sites(), make_sites(*([value] for value in site)), [10])
