import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist, squareform
from sklearn.neighbors import KNeighborsClassifier

from ml.dimensions import ball_volume, bunching, darts, decay, volumes
from ml.dimensions.bunching import DIMENSIONS
from ml.dimensions.noise import NOISE_COLUMNS, with_noise


def test_the_balls_volume():
    assert_allclose(ball_volume(np.array([2, 3, 5, 10, 20])), [0.785, 0.524, 0.164, 0.00249, 2.46e-8], rtol=4e-3)
    assert darts(3, 100_000)[1].mean() == pytest.approx(np.pi / 6, abs=0.005)


def test_monte_carlo_intervals_hold_the_formula_and_no_hit_gives_an_upper_limit():
    runs = [volumes(2000, seed) for seed in range(40)]
    covered = np.mean([((run.low <= run.exact) & (run.exact <= run.high))[1:10] for run in runs])
    assert 0.94 <= covered < 1
    assert (runs[0].hits[-1], runs[0].low[-1]) == (0, 0)
    assert runs[0].high[-1] == pytest.approx(3 / 2000, rel=0.01)


def test_nearest_over_farthest_goes_from_a_fiftieth_to_nine_tenths():
    ratios = dict(zip(DIMENSIONS, bunching(500).ratios, strict=True))
    assert [ratios[2], ratios[1000]] == pytest.approx([0.02, 0.90], abs=0.005)
    distances = squareform(pdist(np.random.default_rng(0).uniform(-0.5, 0.5, (500, 1000))[:, :10]))
    assert ratios[10] == pytest.approx(np.mean(np.sort(distances)[:, 1] / distances.max(axis=1)))


def test_nearest_neighbours_decay_as_scikit_learns_do():
    accuracies, (X, y) = decay("circles", 200, 9).accuracies, with_noise("circles", 700, 0)
    for added in (0, 10, 100):
        model = KNeighborsClassifier(9).fit(X[:200, : 2 + added], y[:200])
        assert accuracies[NOISE_COLUMNS.index(added)] == pytest.approx(model.score(X[200:, : 2 + added], y[200:]))
    assert accuracies[0] > 0.99
    assert accuracies[-1] < 0.56
