"""Trees on resampled rows: beside boosting, one at a time, and by m."""

from dataclasses import replace

import numpy as np

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import ensembles
from components.figures.scenes import error_text
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import Pace, run, run_all, run_each
from ml import DataError
from ml.boundaries import Scene
from ml.data import Dataset
from ml.ensembles import METHODS, forest_study, m_choices, method_history, out_of_bag_curve, usual_m
from ml.settings import scale
from ml.trees import DEPTH
from ml.wording import count

TREES = scale("trees", "Trees", 50, (1, 2, 5, 10, 20, 50, 100, 200), help="All are grown once, and then played.")
FIRST_TREES = 2
EXPLANATION = (
    "**Bagging** grows each tree on $n$ rows drawn with replacement, and averages the trees. A resample holds",
    layout.formula(r"1 - (1 - 1/n)^n \;\to\; 1 - 1/e = 63.2\%"),
    "of the rows. The rest are *out of bag*: predicting each row by the trees that never drew it gives a test error "
    "for free.",
    "A **random forest** also offers each split only $m$ random columns of the $p$: about $\\sqrt p$ for classes, and "
    "$p/3$ for a number. With $m = p$ it is bagging. More trees do not overfit, but a forest still can.",
    "**Boosting** grows the trees in turn, each on the rows that the others got wrong. It can build much from stumps, "
    "which averaging cannot.",
)


def show_side_by_side(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        trees, depth = control(TREES), control(replace(DEPTH, key="shared-depth", default=2))

    def grow(trees: int, pace: Pace = "short") -> tuple[Figure, list[str]]:
        calls, histories, endings = [(scene, key, trees, depth, seed()) for key in METHODS], {}, []
        for key, result in zip(METHODS, run_each(method_history, calls, pace=pace, doing="Growing trees"), strict=True):
            if isinstance(result, DataError):
                endings.append(str(result))
            else:
                histories[key], ending = result
                endings.append(ending)
        return run(ensembles.side_by_side, scene, histories, pace="inline"), endings

    with first_look(data, f"the first {FIRST_TREES} trees", lambda: grow(FIRST_TREES)[0]):
        figure, endings = grow(trees, scenes.pace_of(scene))
    for ending in filter(None, endings):
        stage.notice(ending)
    layout.lead(
        "Bagging resamples the rows, a forest also the columns, and boosting reweights: a point's area is how much it "
        "counts.",
        "Press Play; then try depth 1, and no limit.",
        data,
    )
    chart(figure, "methods", step="step", start=-1, frames_per_second=6)
    note = (
        "Boosting here is AdaBoost." if scene.classes else "Boosting here is gradient boosting; area is the residual."
    )
    scenes.footnotes(data, scene, [note, f"The forest has m = {usual_m(scene)}."], ensembles.ROWS_IN_A_TILE)


def show_forest(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        trees = control(TREES)
        m = control(scale("m", "Columns offered to a split, m", usual_m(scene), m_choices(scene)))
    settings = _depth(), m, seed()

    def quick() -> Figure:
        return ensembles.forest(scene, run(forest_study, scene, FIRST_TREES, *settings))

    with first_look(data, f"the first {FIRST_TREES} trees", quick):
        study = run(forest_study, scene, trees, *settings, pace=scenes.pace_of(scene), doing="Growing trees")
    alone, together = study.history.test_error_alone.mean(), study.history.test_error[-1]
    layout.lead(
        f"A tree alone has a test {scene.error_name} of {error_text(scene, alone)} on average; "
        f"{count(trees, 'tree')} together, {error_text(scene, together)}. A point's area is how often it was drawn.",
        "Press Play.",
        data,
    )
    figure = run(ensembles.forest, scene, study, pace="inline")
    chart(figure, "forest", step="step", start=-1, frames_per_second=6)
    scenes.footnotes(data, scene)


def show_m(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        trees = control(TREES)
    usual, columns = usual_m(scene), len(scene.columns)
    tried, depth = sorted({1, usual, (usual + columns) // 3 or 1, columns}), _depth()

    def grow(trees: int, pace: Pace = "short") -> dict[int, np.ndarray]:
        calls = [(scene, trees, depth, m, seed()) for m in tried]
        return dict(zip(tried, run_all(out_of_bag_curve, calls, pace=pace, doing="Growing trees"), strict=True))

    with first_look(
        data, f"the first {FIRST_TREES} trees", lambda: ensembles.out_of_bag(scene, grow(FIRST_TREES), usual)
    ):
        curves = grow(trees, scenes.pace_of(scene))
    best = min(curves, key=lambda m: np.nan_to_num(curves[m][-1], nan=np.inf))
    layout.lead(
        f"Each row is judged by the trees that never drew it. Of {count(columns, 'column')}, offering a split "
        f"m = {best} does best here.",
        "Change the seed to see how much of that is luck.",
        data,
    )
    chart(ensembles.out_of_bag(scene, curves, usual), "m", height=0.95)
    layout.footnotes(data, [f"Uses the {scene.training:,} training rows only.", *scene.notes])


def _depth() -> int | None:
    with stage.more():
        return control(replace(DEPTH, key="forest-depth", default=None))
