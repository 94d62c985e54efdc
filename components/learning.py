"""The learning curve, as two pages show it."""

from components import layout
from components.chart import chart
from components.figures.learning import learning
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import pace_for, run, run_all
from ml.evaluation.design import Design
from ml.evaluation.learning import learn_in_fold, learning_curve, sizes_for
from ml.evaluation.scoring import METRICS, mean_of_known
from ml.evaluation.standings import in_a_sentence
from ml.models import MODELS
from ml.wording import amount


def show_learning(design: Design, model: str, metric: str, positive: int, height: float = 0.92) -> list[str]:
    """Returns its notes."""
    pace = pace_for(len(design.data) * len(design.data.features), 0, 20_000)
    sizes = run(sizes_for, design, model, pace="inline")
    calls = [(design, model, positive, fold, sizes) for fold in range(design.plan.folds)]

    def quick() -> Figure:
        fold = run(learn_in_fold, design, model, positive, 0, sizes[:3])
        return learning(learning_curve(design, [fold]), metric)

    with first_look(design.data, "the three smallest sizes, in one fold", quick):
        result = learning_curve(
            design, run_all(learn_in_fold, calls, pace=pace, doing=f"Training: {MODELS[model].name}")
        )
    first, *_, last = (amount(score, 3) for score in mean_of_known(result.held_out[metric]))
    layout.lead(
        f"From {result.sizes[0]:,} rows to {result.sizes[-1]:,}, the held-out {in_a_sentence(METRICS[metric].name)} "
        f"of {in_a_sentence(MODELS[model].name)} goes from {first} to {last}.",
        "A gap between the curves is variance, which more rows reduce.",
        design.data,
    )
    chart(learning(result, metric), "learning", height=height, step="step", start=-1, frames_per_second=2)
    return [f"Means over {design.plan.folds} folds; the bands reach from the worst fold to the best.", *result.notes]
