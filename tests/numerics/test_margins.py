import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from ml.boundaries import set_scene
from ml.data import Dataset, Role, load
from ml.margins import Edit, Machine, effect_of_edits, fit_margin, lift, validation_map, within_reach
from ml.margins.kernels import GAMMAS, STRENGTHS
from ml.margins.lift import lifted
from ml.margins.validation import cross_validated
from ml.progress import finish

BLOBS = within_reach(set_scene(load("blobs")))


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf"])
def test_scores_and_surface_equal_scikit_learns(kernel):
    scene = within_reach(set_scene(load("wine")))
    scaler, fit = StandardScaler().fit(scene.X[scene.train]), fit_margin(scene, Machine(kernel, 3.0), tolerance=1e-7)
    theirs = SVC(C=3, kernel=kernel, gamma="auto", coef0=1, tol=1e-7).fit(
        scaler.transform(scene.X[scene.train]), scene.y[scene.train]
    )
    mesh = np.tile(scene.typical, (fit.surface.size, 1))
    mesh[:, scene.axes] = scene.plane.mesh(len(fit.surface))
    assert_allclose(fit.scores, theirs.decision_function(scaler.transform(scene.X)), atol=1e-4)
    assert_allclose(fit.surface.ravel(), theirs.decision_function(scaler.transform(mesh)), atol=1e-4)
    if kernel == "linear":
        assert fit.width == pytest.approx(2 / np.linalg.norm(theirs.coef_), rel=1e-4)


def test_only_support_vectors_matter():
    machine = Machine("linear")
    fit = effect_of_edits(BLOBS, machine, ()).now
    others = np.setdiff1d(np.arange(BLOBS.training), fit.support)
    without = effect_of_edits(BLOBS, machine, tuple(map(Edit, others)))
    assert len(without.kept) == len(fit.support)
    assert_allclose(without.now.scores, fit.scores, atol=1e-3)
    assert not effect_of_edits(BLOBS, machine, (Edit(others[0]),)).mattered
    assert effect_of_edits(BLOBS, machine, (Edit(fit.support[fit.alphas.argmax()]),)).mattered
    across = tuple(BLOBS.points[np.flatnonzero(BLOBS.y != BLOBS.y[others[0]])[0]])
    assert effect_of_edits(BLOBS, machine, (Edit(others[0], across),)).mattered


def test_a_plane_above_is_a_circle_below():
    data = load("circles")
    scene = set_scene(data)
    accuracies, _ = finish(cross_validated(data, scene, [Machine(key) for key in ("linear", "lift", "rbf")], 0))
    assert accuracies[0] < 0.65
    assert min(accuracies[1:]) > 0.99
    raised = lift(scene, 1.0)
    flat = raised.points[:, :2]
    assert_allclose(Machine("lift").gram(flat, flat), lifted(flat) @ lifted(flat).T)
    assert_allclose(raised.points @ raised.normal + raised.offset, fit_margin(scene, Machine("lift")).scores, atol=0.02)
    assert_allclose(np.vstack([raised.circle, raised.sheet]) @ raised.normal + raised.offset, 0, atol=1e-9)


def test_the_validation_map_underfits_at_one_corner_and_does_best_elsewhere():
    data = load("moons", {"size": 120})
    found = finish(validation_map(data, set_scene(data), 0))
    assert found.accuracy.shape == (len(STRENGTHS), len(GAMMAS))
    assert found.accuracy[found.best] > 0.93
    assert found.accuracy[0, 0] < 0.9


def test_a_table_too_long_for_a_kernel_is_sampled_and_says_so():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 2))).assign(label=["u", "v"] * 2000)
    scene = within_reach(set_scene(Dataset.of(frame, roles={"label": Role.TARGET})))
    assert scene.training == 2000
    assert "random 2,000 of the 3,000 training rows" in scene.notes[-1]
