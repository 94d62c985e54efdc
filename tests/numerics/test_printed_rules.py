"""Rules, applied as they are printed or downloaded to the table's own values, reproduce the model."""

import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from components.figures import ensembles, trees
from driving.recording import record_page
from driving.tables import csv
from ml.boundaries import set_scene
from ml.data import Dataset, Role
from ml.ensembles import rule_list
from ml.trees import Limits, grow, growth, leaf_rules, search_cuts
from ml.wording import amount

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-", ",")
UNITS = st.sampled_from([(0, 1), (0, 1e-7), (1e7, 1), (0, 1e13)])  # offset and scale of the column "area"


def generate_houses(seed, offset=0, scale=1, row_count=200):
    """Return a table whose thresholds need more than four significant digits."""
    rng = np.random.default_rng(seed)
    year, latitude = rng.integers(2010, 2022, row_count), rng.uniform(45.44, 45.5, row_count).round(3)
    area, heating = rng.integers(40, 200, row_count), rng.choice(["gas", "pump"], row_count)
    score = (year > 2015) + 30 * (latitude - 45.47) + (heating == "pump") + area / 50 + rng.normal(0, 0.4, row_count)
    columns = {"year": year, "latitude": latitude, "area": offset + scale * area, "heating": heating}
    return pd.DataFrame(columns | {"label": np.where(score > 3.4, "efficient", "poor")})


def build_scene(frame):
    scene = set_scene(Dataset.of(frame, roles={"label": Role.TARGET}))
    return scene, frame.iloc[scene.rows]


def parse_number(text):
    return float(text.translate(SUPERSCRIPTS).replace("×10", "e"))


def evaluate_term(text, frame):
    """Return the value of a printed rule or linear term in each row of `frame`."""
    if match := re.fullmatch(r"(\w+) \(linear, clipped from (\S+) to (\S+)\)", text):
        return frame[match[1]].to_numpy(float).clip(parse_number(match[2]), parse_number(match[3]))
    is_met = np.ones(len(frame), bool)
    for condition in [] if text in ("always", "(intercept)") else text.split(" and "):
        match condition.split():
            case [name, "is", *negation, label]:
                is_met &= (frame[name] == label).to_numpy() != bool(negation)
            case [name, ">", low]:
                is_met &= frame[name].to_numpy() > parse_number(low)
            case [name, "≤", high]:
                is_met &= frame[name].to_numpy() <= parse_number(high)
            case [low, "<", name, "≤", high]:
                is_met &= frame[name].between(parse_number(low), parse_number(high), "right").to_numpy()
            case _:
                pytest.fail(f"cannot parse {condition!r}")
    return is_met


@settings(max_examples=10)
@given(st.integers(0, 1000), UNITS)
def test_a_trees_printed_rules_predict_as_the_tree_does(seed, units):
    scene, frame = build_scene(generate_houses(seed, *units))
    leaves, _ = leaf_rules(scene, Limits())
    is_met = np.array([evaluate_term(leaf.condition, frame) for leaf in leaves])
    assert_array_equal(is_met.sum(axis=0), 1)
    predictions = np.array([leaf.prediction for leaf in leaves])[is_met.argmax(axis=0)]
    assert_array_equal(predictions, grow(scene, Limits()).model.predict(scene.X))


@settings(max_examples=8)
@given(st.integers(0, 1000), UNITS)
def test_rulefits_printed_terms_and_weights_give_its_scores(seed, units):
    scene, frame = build_scene(generate_houses(seed, *units))
    model = rule_list(scene, 2, 0.5, True, 0)
    scores = parse_number(amount(model.intercept, model.digits))
    for start in range(0, len(model.terms), 10):
        for line in ensembles.term_list(scene, model, start)["data"][2]["text"]:
            text, weight = re.match(r" (?:if )?(.*)<br> <b>add ([^; ]+)", line).groups()
            text = text.replace("&lt;", "<").replace("&gt;", ">")
            scores = scores + parse_number(weight) * evaluate_term(text, frame)
    assert_allclose(scores, model.scores, atol=2e-3 * model.scores.std(), rtol=0)
    assert_array_equal(scores > 0, model.scores > 0)


def test_the_diagram_and_the_cut_search_print_whole_thresholds():
    scene, frame = build_scene(generate_houses(0, 1.7e12)[["area", "latitude", "label"]])
    training = frame.iloc[scene.train]
    result = growth(scene, Limits(1))
    [question] = trees.growing(scene, result)["data"][3]["text"]
    assert evaluate_term(question.replace("<br>", " "), training).sum() == result.nodes[1].rows
    search = search_cuts(scene, Limits(1), 1)
    for name, scan in zip(["area", "latitude"], search.scans, strict=True):
        for step in trees.cut_search(scene, search, scan)["frames"]:
            threshold, row_count = re.match(r"At or below (\S+): (\d+) row", step["name"]).groups()
            assert (training[name] <= parse_number(threshold)).sum() == int(row_count)


def test_downloaded_rules_reproduce_the_models(tab):
    table = generate_houses(0)
    scene, frame = build_scene(table)
    with record_page() as page:
        tab.upload(csv(table)).open("trees", view="rules", depth=6).open("ensembles", view="rulefit", penalty=0.5)
    rules, terms = (pd.read_csv(io.BytesIO(page.download(name))) for name in ("rules.csv", "rulefit.csv"))
    predictions = (
        rules["then"].str.split().str[0].iloc[np.argmax([evaluate_term(text, frame) for text in rules["if"]], 0)]
    )
    assert list(predictions) == [scene.classes[code] for code in grow(scene, Limits(6)).model.predict(scene.X)]
    scores = terms["weight"] @ np.array([evaluate_term(text, frame) for text in terms["term"]])
    assert_allclose(scores, rule_list(scene, 2, 0.5, True, 0).scores, atol=5e-3)
