"""A few weighted rules that rival a forest."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from components import layout, scenes, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import ensembles
from components.figures.rules import lit_rule
from components.jobs import run
from components.number_table import show_number_table
from components.text import score
from ml import DataError
from ml.boundaries import Scene
from ml.data import Dataset
from ml.ensembles import forest_score, rule_list
from ml.settings import Number, Switch, scale
from ml.wording import amount

PENALTY = scale("penalty", "L1 penalty", 2.0, (0.1, 0.2, 0.5, 1.0, 2.0, 3.0, 5.0, 10.0), help="More keeps fewer rules.")
CONDITIONS = Number("conditions", "Depth", 2, 1, 4, 1, help="The most conditions in a rule.")
LINEAR = Switch("linear", "Linear terms", True, help="Offer the lasso the features themselves too.")
EXPLANATION = (
    "RuleFit (Friedman and Popescu) takes every node of some small boosted trees as a rule $r_k$, worth 1 inside its "
    "box and 0 outside, and adds the features $l_j$ with their tails clipped:",
    layout.formula(r"F(x) = a_0 + \sum_k a_k r_k(x) + \sum_j b_j l_j(x)"),
    "The lasso chooses the weights, and sets most to exactly zero. For classes, $F$ is the log odds of the positive "
    "one. Unlike a tree's, these rules overlap: a row collects the weight of every rule that it meets. A rule's "
    "support $s$ is the share of rows that meet it, and its importance is $|a_k| \\sqrt{s(1 - s)}$.",
)


def show(data: Dataset, scene: Scene) -> None:
    with stage.sidebar():
        penalty = control(PENALTY if scene.training >= 200 else replace(PENALTY, default=0.5))
        depth = control(CONDITIONS)
    with stage.more():
        linear = control(LINEAR)
    scene, pace = scene.two_sided(), scenes.pace_of(scene)
    model = run(rule_list, scene, depth, penalty, linear, seed(), pace=pace, doing="Choosing rules")
    if not model.terms:
        raise DataError("No rule earns its penalty, so the model is a constant. Lower the penalty, or use more rows.")
    chosen, setting = scenes.choose_rule(len(model.terms))

    rules = sum(term.rule is not None for term in model.terms)
    total = f"the log odds of “{scene.classes[scene.positive]}”" if scene.classes else f"“{scene.target}”"
    look = f"The lasso keeps {rules} of {model.candidates:,} rules. Add those that a row meets to get {total}."
    layout.lead(look, "Click a rule to light its box.", data)
    left, right = st.columns([6, 5])
    with left:
        figure = ensembles.term_list(scene, model, chosen)
        chart(figure, "rules", height=0.94, on_click=partial(scenes.pick_rule, setting))
    with right:
        chart(lit_rule(scene, model.picture, model.terms[chosen].rule), "box", height=0.94)

    name, spell = ("AUC", score) if scene.classes else ("RMSE", amount)
    forest = run(forest_score, scene, seed(), pace=pace, doing="Growing a forest to compare with")
    layout.measures(
        {
            "Start from a₀ =": amount(model.intercept, model.digits),
            f"Test {name}: RuleFit": spell(model.test_score),
            "A forest of 100 trees": spell(forest),
        }
    )
    rows = [(term.text, term.weight, term.support, term.importance) for term in model.terms]
    table = pd.DataFrame([("(intercept)", model.intercept, 1.0, 0.0), *rows])
    table.columns = ["term", "weight", "support", "importance"]
    show_number_table(table, model.digits)
    layout.download("Download the rules", lambda: table, "rulefit")
    scenes.footnotes(data, scene)
