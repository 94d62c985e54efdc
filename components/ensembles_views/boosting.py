"""Trees in turn: AdaBoost, and gradient boosting."""

from dataclasses import replace

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import ensembles
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run
from ml.boundaries import Scene
from ml.data import Dataset
from ml.ensembles import boost, descent
from ml.settings import scale
from ml.trees import DEPTH

ROUNDS = scale("rounds", "Rounds", 50, (5, 10, 20, 50, 100, 200), help="All are fitted once, and then played.")
WEAK_DEPTH = replace(DEPTH, default=1, help="A tree of depth 1, a stump, asks one question.")
RATE = scale("rate", "Learning rate", 0.3, (0.01, 0.03, 0.1, 0.3, 0.5, 1.0), help="How much of each tree is added.")
_FIRST_ROUNDS = 3
ADABOOST = (
    "Each round fits a tree $h_k = \\pm 1$ to the weighted rows. Its weighted error $\\varepsilon_k$ sets its say:",
    layout.formula(r"\alpha_k = \ln \frac{1 - \varepsilon_k}{\varepsilon_k}, \qquad F(x) = \sum_k \alpha_k h_k(x)"),
    "Its mistakes' weights are multiplied by $e^{\\alpha_k}$, after which they hold exactly half of the total: the "
    "same tree would now be a coin toss, so the next must find something new. The prediction is the sign of $F$, "
    "which is a weighted vote and not a probability.",
    "With $K$ classes, $\\ln(K - 1)$ is added to $\\alpha$ (SAMME), so a tree need only beat guessing among $K$.",
)
GRADIENT = (
    "Start from the mean. Fit a small tree to the residuals, add a share $\\eta$ of it, and repeat:",
    layout.formula(r"r_i = y_i - F_{k-1}(x_i), \qquad F_k = F_{k-1} + \eta\, h_k"),
    "The residual is the downhill slope of the squared error, so this is gradient descent with trees for steps. For "
    "classes, $F$ is the log odds and the residual is $y - p$, the downhill slope of the log loss; each leaf's step is "
    "then divided by its sum of $p(1 - p)$.",
)


def show_adaboost(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        rounds, depth = control(ROUNDS), control(WEAK_DEPTH)

    def quick() -> Figure:
        return ensembles.adaboost(scene, run(boost, scene, _FIRST_ROUNDS, depth, seed()))

    with first_look(data, f"the first {_FIRST_ROUNDS} rounds", quick):
        result = run(boost, scene, rounds, depth, seed(), pace=scenes.pace_of(scene), doing="Boosting")
    if result.rounds.ending:
        stage.notice(result.rounds.ending)
    errors = result.history.test_error
    layout.lead(
        f"Each tree's mistakes grow, so the next attends to them. The test error goes from {errors[0]:.1%} to "
        f"{errors[-1]:.1%}.",
        "Step through the first rounds, then press Play.",
        data,
    )
    figure = run(ensembles.adaboost, scene, result, pace="inline")
    chart(figure, "adaboost", step="step", start=min(2, len(errors) - 1), frames_per_second=5)
    scenes.footnotes(data, scene)


def show_gradient(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        rate, depth = control(RATE), control(WEAK_DEPTH)
    with stage.more():
        rounds = control(ROUNDS)
    scene = scene.two_sided()

    def quick() -> Figure:
        return ensembles.gradient(scene, run(descent, scene, _FIRST_ROUNDS, depth, rate, seed()))

    with first_look(data, f"the first {_FIRST_ROUNDS} rounds", quick):
        result = run(descent, scene, rounds, depth, rate, seed(), pace=scenes.pace_of(scene), doing="Boosting")
    layout.lead(
        f"Each tree is fitted to what the sum still gets wrong. The test rows do best at round "
        f"{result.test_loss.argmin()} of {rounds}.",
        "Press Play, then lower the learning rate.",
        data,
    )
    figure = run(ensembles.gradient, scene, result, pace="inline")
    chart(figure, "gradient", step="step", start=2, frames_per_second=5)
    scenes.footnotes(data, scene)
