"""Finding the Higgs boson in four leptons: a guided study, from the two Z masses to a cut."""

from collections.abc import Callable

from components import layout
from components.datasets import current_dataset
from components.higgs_views import learning, steps
from components.higgs_views.setup import Setup, set_up
from components.layout import View, show_views
from ml.higgs import require_events
from ml.higgs.sample import TEST_FRACTION

EXPLANATION = (
    "Take the steps from left to right: look at the events, choose inputs, train trees, average them, check for "
    "overtraining, and cut. Your choices carry through.",
    "A Higgs boson can decay to two Z bosons, each of which gives two leptons. It is lighter than two Z bosons "
    "(2 × 91 GeV), so one of them is *off shell*: far too light. Two Z bosons are also made directly, far more often.",
    "AdaBoost's trees each vote $h_k = \\pm 1$, and an event's score is their weighted average, not a probability:",
    layout.formula(
        r"\frac{\sum_k \alpha_k h_k(x)}{\sum_k \alpha_k}, \qquad \alpha_k = \ln \frac{1 - \varepsilon_k}{\varepsilon_k}"
    ),
    "The weights of the events that pass a cut add up to the expected signal $s$ and background $b$. Then",
    layout.formula(r"Z = \sqrt{2 \left[ (s + b) \ln(1 + s/b) - s \right]} \;\approx\; s / \sqrt b \quad (s \ll b)"),
    "To study your own events, upload one table whose target tells signal from background. The positive class is the "
    "signal.",
)


def step(label: str, show: Callable[[Setup], None]) -> View:
    def show_step() -> None:
        show(set_up(current_dataset("higgs", require_events, test_fraction=TEST_FRACTION, checks_leakage=False)))

    return View(label, EXPLANATION, show_step)


VIEWS = {
    "events": step("Events", steps.show_events),
    "features": step("Features", steps.show_features),
    "trees": step("Trees", steps.show_trees),
    "average": step("Average", steps.show_average),
    "scores": step("Scores", steps.show_scores),
    "cut": step("Cut", steps.show_cut),
    "learning": View("Networks", learning.EXPLANATION, learning.show),
}
show_views("Finding the Higgs", VIEWS)
