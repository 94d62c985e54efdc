"""Classification and regression trees: one question at a time, and the boxes that the questions cut."""

from functools import partial

import pandas as pd
import streamlit as st

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, seed
from components.datasets import current_dataset
from components.figures import trees
from components.figures.rules import lit_rule
from components.figures.scenes import error_text
from components.jobs import run
from components.number_table import show_number_table
from ml import DataError
from ml.data import Dataset
from ml.settings import Choice, Number
from ml.trees import CRITERION, DEPTH, LEAF, PRUNING, Limits, growth, leaf_rules, search_cuts, sweep
from ml.wording import count

VIEWS = {"grow": "Grow", "cut": "Best cut", "size": "Overfitting", "rules": "Rules"}
VARY = Choice("vary", "Vary", "depth", {"depth": "Depth", "leaf": "Leaf size", "pruning": "Pruning"})


def choose_limits(in_view: int) -> Limits:
    values = {}
    for position, setting in enumerate([DEPTH, LEAF, PRUNING]):
        with stage.sidebar() if position < in_view else stage.more():
            values[setting.key] = control(setting)
    return Limits(**values, criterion=choose_criterion(), seed=seed())


def choose_criterion() -> str:
    with stage.more():
        return control(CRITERION) if scene.classes else CRITERION.default


def show_growth() -> None:
    result = run(growth, scene, choose_limits(2), pace=pace, doing="Growing the tree")
    leaves = count(result.steps[-1].leaves, "leaf", "leaves")
    look = f"A tree with {leaves}, {scene.subject}. Each node is one cut, and each leaf one box."
    layout.lead(look, "Press Play to grow it, then raise the depth.", data)
    chart(trees.growing(scene, result), "grow", step="step", start=-1, frames_per_second=1.5)


def show_cut() -> None:
    limits = choose_limits(0)
    splits = run(search_cuts, scene, limits, 1, pace=pace).splits
    with stage.sidebar():
        help = "Cut 1 is the root's. Later ones work on the rows that reach their node."
        split = control(Number("cut", "Cut number", 1, 1, splits, 1, help=help)) if splits > 1 else 1
        search = run(search_cuts, scene, limits, split, pace=pace)
        if not search.scans:
            raise DataError(f"The columns drawn cannot be cut in this node; the tree asks whether {search.chosen}.")
        options = {position: scan.column for position, scan in enumerate(search.scans)}
        best = min(options, key=lambda position: search.scans[position].after.min())
        scan = search.scans[control(Choice("along", "Cut along", best, options))]
    where = f"Where {search.rule}, the" if search.rule else "The"
    look = f"{where} tree tries every cut of every column, and keeps the purest: {search.chosen}."
    layout.lead(look, "Drag along the curve to try to beat it.", data)
    figure = trees.cut_search(scene, search, scan)
    chart(figure, "cut", step=f"at-{split}-{scan.side}", start=int(scan.after.argmin()), scrub=scan.cuts)


def show_size() -> None:
    with stage.sidebar():
        key = control(VARY, buttons=True)
    result = run(sweep, scene, Limits(criterion=choose_criterion(), seed=seed()), key, pace=scenes.pace_of(scene))
    best, largest = result.outcomes[result.best], result.outcomes[-1]
    look = (
        f"The test {scene.error_name} is least with {count(best.leaves, 'leaf', 'leaves')}, at "
        f"{error_text(scene, best.test_error)}. The largest tree has {error_text(scene, largest.train_error)} on its "
        f"own rows, and {error_text(scene, largest.test_error)} on new ones."
    )
    layout.lead(look, "Drag across the curves.", data)
    figure, steps = trees.size_sweep(scene, result), range(len(result.labels))
    chart(figure, "size", step=f"{key}-step", start=-1, frames_per_second=2, scrub=steps)


def show_rules() -> None:
    leaves, whole = run(leaf_rules, scene, choose_limits(1), pace=pace)
    chosen, setting = scenes.choose_rule(len(leaves))
    look = f"The tree as {count(len(leaves), 'rule')}, one for each leaf. Every row meets exactly one."
    layout.lead(look, "Click a rule to light its box.", data)
    left, right = st.columns([6, 5])
    with left:
        chart(trees.leaf_list(scene, leaves, chosen), "rules", height=0.94, on_click=partial(scenes.pick_rule, setting))
    with right:
        chart(lit_rule(scene, whole.picture, leaves[chosen].rule), "box", height=0.94)
    leaf = leaves[chosen]
    layout.measures(
        {
            f"Rule {chosen + 1}: training rows": f"{leaf.training_rows:,}",
            "Test rows": f"{leaf.test_rows:,}",
            f"Its test {scene.error_name}": error_text(scene, leaf.test_error),
            "The whole tree's": error_text(scene, whole.test_error),
        }
    )
    rows = [(leaf.condition, leaf.verdict, leaf.training_rows, leaf.test_rows, leaf.test_error) for leaf in leaves]
    names = ["if", "then", "training rows", "test rows", f"test {scene.error_name}"]
    table = pd.DataFrame(rows, range(1, len(rows) + 1), names)
    show_number_table(table)
    layout.download("Download the rules", lambda: table, "rules")


view, explanation = layout.heading("Trees", VIEWS)
layout.explain(
    explanation,
    "A tree asks whether one column is below a cut. Of all columns and cuts it takes the one that leaves the two "
    "parts purest, weighted by their rows, and then does the same within each part. A leaf predicts its commonest "
    "class, or its mean.",
    layout.formula(
        r"\text{Gini} = 1 - \sum_c p_c^2, \quad \text{entropy} = -\sum_c p_c \log_2 p_c, \quad "
        r"\text{variance} = \overline{(y - \bar y)^2}"
    ),
    "Left alone, it goes on until it has memorised its rows. Limit the depth or the leaf size, or grow it in full and "
    "prune it back to the subtree with the least",
    layout.formula(r"\text{impurity}(T) + \alpha \cdot \text{leaves}(T)"),
    "Choosing a size by its test error makes that error optimistic. For an honest figure, tune on the Compare page.",
)
data = current_dataset("moons", Dataset.require_outcome)
scene = scenes.choose_scene(data)
pace = scenes.pace_of(scene, 3000)
{"grow": show_growth, "cut": show_cut, "size": show_size, "rules": show_rules}[view]()
scenes.footnotes(data, scene)
