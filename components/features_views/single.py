"""Features one at a time: an expert's choice, garbage in, and ranking."""

from contextlib import nullcontext
from dataclasses import replace

import numpy as np

from components import layout, stage
from components.chart import chart
from components.controls import control
from components.features_views import shared
from components.features_views.running import outcomes, pace_of
from components.figures.selection import single as figures
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run
from components.text import score
from ml.selection.criteria import bin_count
from ml.selection.expert import discriminants, measurements, with_distance
from ml.selection.garbage import garbage_map
from ml.selection.methods import FILTERS, Recipe
from ml.selection.trials import Setup, attempt, restricted, scores_by_size, small_forest
from ml.settings import Choice, Number, Switch, named, scale
from ml.wording import count, listing

CRITERION = Choice("criterion", "Rank by", "f", FILTERS)
CUT = Choice("cut", "Keep", "top", {"top": "The best k", "threshold": "A threshold"})
NOISE = scale("junk", "Columns of noise to add", 20, (0, 1, 2, 5, 10, 20, 50, 100, 200))
COPIES = Number("copies", "Near-copies to add", 2, 0, 5, 1)
LEAK = Switch("leak", "Add a leak", False, help="A column made from the target, as a code entered after diagnosis is.")
_MOST_PANELS, _LONGEST_CURVE, _TREES_AT_FIRST = 6, 100, 10


def show_expert() -> None:
    setup = shared.current("planted")
    data = setup.design.data
    with stage.sidebar():
        ticks = list(shared.choose_ticks(data))
        help = "Domain knowledge: if a class sits in a narrow peak, the distance from its centre is a strong feature."
        options = {"": "None"} | named([name for name in measurements(data) if name in ticks])
        if peaked := control(Choice("peak", "Measure one from a peak", "", options, help=help), resets=["centre"]):
            low, middle, high = map(float, data.frame[peaked].quantile([0, 0.5, 1]))
            step = _step(high - low)  # also a margin, since a link rounds the extremes to 12 digits
            centre = control(Number("centre", "The peak is at", middle, low - step, high + step, step, typed=True))
            data, ticks[ticks.index(peaked)] = run(with_distance, data, peaked, centre, pace="inline")
    model = shared.model_in_sidebar(setup)
    found = run(discriminants, data, ticks[:_MOST_PANELS])
    chosen, everything = outcomes(
        model, (restricted(replace(setup.design, data=data), ticks), None), (setup.design, None)
    )

    best = max(found, key=lambda each: each.auc)
    look = f"Alone, “{best.counts.name}” does best of these, with AUC {score(best.auc)}."
    layout.lead(look, "Choose your own.", data)
    chart(figures.discriminants(found), "expert", height=0.95)
    shared.report(setup, None, chosen, everything)
    notes = [
        "If you choose by these scores, they become optimistic. A panel's AUC is of the feature itself, on all rows."
    ]
    notes += ["It is that of the class which is best told from the rest."] * (len(data.classes) > 2)
    notes += ["Far outliers are counted in the end bins."] * any(each.is_clipped for each in found)
    notes += [f"The first {_MOST_PANELS} of your {len(ticks)} features are drawn."] * (len(ticks) > _MOST_PANELS)
    shared.footnotes(setup, model, notes, repeated=False)


def show_garbage() -> None:
    setup = shared.current("planted")
    with stage.sidebar():
        noise, copies, leak = control(NOISE), control(COPIES), control(LEAK)
    with stage.more():
        model = shared.choose_model(setup.design.data, setup.model)
    found = run(garbage_map, setup.design, noise, copies, leak)
    spoilt, clean = outcomes(model, (found.design, None), (setup.design, None))

    metric, _ = shared.scale_of(setup)
    if found.suspects:
        look = f"{listing(found.suspects, 2)} gives the target away: strong is not the same as trustworthy."
        layout.lead(look, "Would you know it when a prediction is needed?", setup.design.data)
    else:
        look = f"What was added takes the {metric} from {score(clean.score)} to {score(spoilt.score)}."
        layout.lead(look, "Add more noise, then a leak.", setup.design.data)
    chart(figures.relevance_map(found), "garbage", height=0.95)
    layout.measures({f"Held-out {metric}, as given": score(clean.score), "With what was added": score(spoilt.score)})
    notes = ["The added columns are simulated, and count as worse than the table's own."]
    if found.columns > len(found.names):
        notes.append(
            f"The map leaves out the {found.columns - len(found.names):,} least relevant of the table's columns."
        )
    shared.footnotes(setup, model, notes, repeated=False)


def show_filters() -> None:
    setup = shared.current("planted")
    with stage.sidebar():
        criterion = control(CRITERION, resets=["threshold"])
        if control(CUT, buttons=True) == "top":
            recipe = Recipe(criterion, shared.choose_k(len(setup.columns)))
        else:
            scores = run(attempt, setup.design, Recipe(criterion), setup.model, None).scores
            step = _step(scores.max() or 1)
            start, top = (float(f"{step * np.ceil(value / step):.6g}") for value in (scores.mean(), scores.max() or 1))
            help = "A feature is kept if its score is at least this. The best one always stays."
            recipe = Recipe(
                criterion, threshold=control(Number("threshold", "Threshold", start, 0.0, top, step, help=help))
            )
    bins = f"Each column is cut into {bin_count(len(setup.design.data))} bins of equal size; a fold may use fewer."
    show_ranking(setup, recipe, [bins] * (criterion in ("information", "chi-squared")))


def show_ranking(setup: Setup, recipe: Recipe, notes: list[str]) -> None:
    model, design, columns = shared.model_in_sidebar(setup), setup.design, len(setup.columns)

    def rough() -> Figure:
        return figures.scores_alone(run(small_forest, design, recipe.k, _TREES_AT_FIRST), recipe.name)

    is_slow = recipe.method == "forest"
    with first_look(design.data, f"a forest of {_TREES_AT_FIRST} trees", rough) if is_slow else nullcontext():
        chosen, everything = outcomes(model, (design, recipe), (design, None))
        scores, most = [fold.scores for fold in chosen.folds], min(columns, _LONGEST_CURVE)
        by_size = run(scores_by_size, design, scores, model, most, pace=pace_of(design), doing="Scoring")
    look = f"It keeps {len(chosen.kept):,} of {count(columns, 'feature')}, each judged alone."
    if recipe.method == "forest":
        look = f"The forest's {count(len(chosen.kept), 'favourite')}: {listing(chosen.kept, 3)}."
    layout.lead(look, "See how few are enough.", design.data)
    axis_title = recipe.name + " (bits)" * (recipe.method == "information")
    chart(
        figures.ranking(chosen, axis_title, by_size, everything.score, *shared.scale_of(setup)), "ranking", height=0.95
    )
    shared.report(setup, recipe, chosen, everything)
    shared.footnotes(setup, model, notes)
    shared.show_kept_features(chosen)


def _step(span: float) -> float:
    """A power of ten that divides the span into 50 to 500 parts."""
    return float(10 ** np.floor(np.log10(span / 50)))
