"""What a component is, and what it is good for: the turning axis, rebuilt rows, and columns against components."""

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import principal_components as figures
from components.jobs import pace_for, run
from components.pca_views.reading import choose_rescaling, components_of
from components.text import score
from ml.data import Dataset
from ml.models import MODELS
from ml.projection.keeping import keep_k
from ml.projection.reconstruction import image_side, reconstruct
from ml.projection.turning import related_pair, turn_axis
from ml.settings import Choice, named
from ml.wording import count


def show_axis(data: Dataset) -> None:
    first, second = run(related_pair, data, pace="inline")
    with stage.sidebar():
        x = control(Choice("x", "Across", first, named(data.numeric_features)))
        others = named([name for name in data.numeric_features if name != x])
        y = control(Choice("y", "Up", second if second in others else first, others))
    rescaling = choose_rescaling(data, "none")
    found = run(turn_axis, data.with_features([x, y]), rescaling, seed(), pace=pace_for(len(data), 100_000))
    layout.lead("The orange feet are all that one axis keeps.", "Drag across the plot to spread them widest.", data)
    chart(
        figures.turning(found, x, y),
        "axis",
        height=0.95,
        step="angle",
        keep_step=True,
        start=(found.best + len(found.angles) // 4) % len(found.angles),
        frames_per_second=12,
        scrub=[figures.reach_of(found) * found.direction(step)[0] for step in range(len(found.angles))],
    )
    layout.footnotes(data, found.notes)


def show_rebuilt(data: Dataset) -> None:
    side = image_side(data)
    rescaling = "none" if side else choose_rescaling(data)
    found = components_of(data, rescaling)
    pace = pace_for(len(data) * len(data.features), 200_000)
    result = run(reconstruct, data, rescaling, found, seed(), pace=pace)
    enough = count(found.needed_for(0.9), "component keeps", "components keep")
    layout.lead(f"{enough} 90% of the variance in {len(found.columns):,} columns.", "Slide from none to all.", data)
    figure = figures.rebuilt(result, side, rescaling in ("z", "median-mad"))
    start = min(int(result.kept.searchsorted(0.7)), len(result.kept) - 2)
    chart(figure, "rebuilt", height=0.95, step="rebuilt", keep_step=True, start=start, frames_per_second=2)
    layout.footnotes(data, [*result.notes, *(() if side else found.notes)])


def show_keeping(data: Dataset) -> None:
    models = {key: MODELS[key].name for key in ("knn", "logistic" if data.classes else "linear", "tree")}
    with stage.sidebar():
        model = control(Choice("model", "Model", "knn", models))
    found = run(keep_k, data, model, seed(), pace=pace_for(len(data) * len(data.features), 0, 10**6), doing="Testing")
    place = found.widest_gap
    columns, components = (score(found.scores[way][:, place].mean(), 2) for way in ("columns", "components"))
    layout.lead(
        f"Selection keeps columns; extraction mixes them. At k = {found.counts[place]}, columns score {columns} "
        f"and components {components}.",
        "Try another model.",
        data,
    )
    chart(figures.kept(found), "keep")
    layout.footnotes(data, [*found.notes, "Bars are one standard deviation. Both are chosen inside each fold."])
