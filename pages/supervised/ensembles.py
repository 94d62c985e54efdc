"""Ensembles: many weak trees that make one strong model."""

from collections.abc import Callable

from components.datasets import current_dataset
from components.ensembles_views import averaging, boosting, rulefit, voting
from components.jobs import run
from components.layout import View, show_views
from components.scenes import choose_scene
from ml.boundaries import Scene
from ml.data import Dataset
from ml.ensembles import within_reach


def on(
    example: str,
    show: Callable[[Dataset, Scene], None],
    require: Callable[[Dataset], None] = Dataset.require_outcome,
    prefer: str = "",
    columns: int = 2,
) -> Callable[[], None]:
    def show_on_data() -> None:
        data = current_dataset(example, require)
        show(data, run(within_reach, choose_scene(data, prefer, columns=columns), pace="inline"))

    return show_on_data


VIEWS = {
    "voting": View("Voting", voting.EXPLANATION, voting.show),
    "methods": View("Three ways", averaging.EXPLANATION, on("moons", averaging.show_side_by_side)),
    "forest": View("Forest", averaging.EXPLANATION, on("moons", averaging.show_forest, prefer="slice")),
    "m": View("Choosing m", averaging.EXPLANATION, on("wine", averaging.show_m, columns=0)),
    "adaboost": View("AdaBoost", boosting.ADABOOST, on("moons", boosting.show_adaboost, Dataset.require_classes)),
    "gradient": View("Gradient", boosting.GRADIENT, on("mtcars", boosting.show_gradient, columns=1)),
    "rulefit": View("RuleFit", rulefit.EXPLANATION, on("moons", rulefit.show, prefer="slice")),
}
show_views("Ensembles", VIEWS)
