"""Roles and values are inferred from evidence, and not inferred without it."""

import numpy as np
import pandas as pd
import pytest

from ml.data import Dataset, Filter, Kind, Meaning, arrange, infer_roles
from ml.data.decisions import Check

ROW_COUNT = 200
ROWS = np.arange(ROW_COUNT)


def make_table(subject_size=1, **columns):
    """Return `columns`, then three measurements that are alike within each run of `subject_size` rows."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(ROW_COUNT, 3))[ROWS // subject_size] + rng.normal(0, 0.1, (ROW_COUNT, 3))
    return pd.DataFrame(columns).join(pd.DataFrame(values, columns=["a", "b", "c"]), how="right")


def draw(options, seed=1):
    return np.random.default_rng(seed).choice(options, ROW_COUNT)


def shuffle(values):
    return np.random.default_rng(2).permutation(values)


def label(numbers, prefix="S"):
    return [f"{prefix}{number:03}" for number in numbers]


def arrange_table(frame, **meaning):
    return arrange(Dataset.of(frame), Meaning(**meaning))


@pytest.mark.parametrize(
    ("name", "values", "subject_size", "expected"),
    [
        ("record_id", 101 + ROWS // 5, 1, "group"),
        ("sampleId", shuffle(ROWS // 2), 1, "group"),
        ("Mouse", label(shuffle(ROWS // 25)), 1, "group"),
        ("tag", label(ROWS // 5), 1, "group"),
        ("tag", label(draw(40)), 1, "group"),
        ("who", [f"{chr(97 + n % 26)}{chr(97 + n // 26)}ny" for n in ROWS // 5], 5, "group"),
        ("unit", 1001 + ROWS // 5, 5, "group"),
        ("unit", 1001 + ROWS // 25, 25, "group"),
        ("unit", shuffle(np.arange(40) * 977)[ROWS // 5], 5, "group"),
        ("specimen", 101 + ROWS, 1, "identifier"),
        ("tube", shuffle(5000 + ROWS), 1, "identifier"),
        ("tube", 1001 + ROWS + 8000 * (ROWS >= 100), 1, "identifier"),
        ("tube", np.sort(shuffle(np.arange(300))[:ROW_COUNT]) + 20_210_000, 1, "identifier"),
        ("tube", 10 * ROWS + 10, 1, "identifier"),
        ("tube", np.where(ROWS == 7, np.nan, 101 + ROWS), 1, "identifier"),
        ("No.", 1 + ROWS, 1, "identifier"),
        ("NO", draw(90), 1, "feature"),
        ("Index", draw(100_000), 1, "feature"),
        ("year", 1800 + ROWS, 1, "feature"),
        ("age", (20 + draw(50))[ROWS // 5], 5, "feature"),
        ("salary", 20_000 + draw(90_000), 1, "feature"),
        ("district", label(draw(40), "K"), 1, "feature"),
        ("lipid", draw(150), 1, "feature"),
        ("visit", pd.to_datetime(draw(900), unit="D"), 1, "time"),
        ("DOB", pd.to_datetime(draw(9000), unit="D"), 1, "feature"),
        ("birthDate", pd.to_datetime(draw(9000), unit="D"), 1, "feature"),
        ("died on", pd.to_datetime(np.where(ROWS % 2, draw(900), np.nan), unit="D"), 1, "ignored"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_role_of_a_first_column(name, values, subject_size, expected):
    assert infer_roles(make_table(subject_size, **{name: values}))[name] == expected


def test_an_unnamed_group_is_found_anywhere_but_a_correlated_measurement_is_none():
    frame = make_table(5).assign(tag=shuffle(np.arange(40) * 977)[ROWS // 5]).sample(frac=1, random_state=0)
    assert infer_roles(frame)["tag"] == "group"
    power = 50 + draw(30)
    assert infer_roles(make_table().add(power, axis=0).assign(power=power))["power"] == "feature"


def test_a_measurement_of_each_subject_stays_a_feature_beside_the_subjects_identifier():
    roles = infer_roles(make_table(5, record_id=ROWS // 5, pulse=(60 + draw(30))[ROWS // 5]))
    assert (roles["record_id"], roles["pulse"]) == ("group", "feature")


def test_the_subject_is_the_group_among_several_repeating_identifiers():
    roles = infer_roles(make_table(visit_id=ROWS // 2, patient_id=ROWS // 4, site_id=ROWS // 20))
    assert [roles[name] for name in ("visit_id", "patient_id", "site_id")] == ["identifier", "group", "feature"]


def test_one_repeated_identifier_does_not_replace_the_order_in_time():
    roles = infer_roles(make_table(order_id=np.maximum(ROWS, 1), day=pd.to_datetime(ROWS, unit="D")))
    assert (roles["order_id"], roles["day"]) == ("identifier", "time")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"variety": draw(["oak", "elm", "ash"])}, ["variety"]),
        ({"event": draw(2)}, ["event"]),
        ({"survived": draw(2), "class": draw(["first", "second"], 3)}, ["survived"]),
        ({"sex": draw(["f", "m"])}, []),
        ({"q1": draw(5), "q2": draw(5, 3)}, []),
        ({"q1": draw(["yes", "no"]), "q2": draw(["yes", "no"], 3)}, []),
        ({"smokes": draw(["yes", "no"]), "charges": draw(10_000) / 7}, []),
    ],
)
def test_a_target_needs_evidence(columns, expected):
    roles = infer_roles(make_table().assign(**columns))
    assert [name for name, role in roles.items() if role == "target"] == expected


@pytest.mark.parametrize(
    ("rare", "common"),
    [("control", "AD"), ("Normal", "adenoma"), ("healthy control", "MS"), ("non-responder", "responder"), ("WT", "KO")],
)
def test_a_control_is_not_the_positive_class_however_rare(rare, common):
    assert arrange_table(make_table(outcome=np.where(ROWS < 40, rare, common))).positive == common


def test_a_subset_keeps_the_positive_class():
    data = arrange_table(make_table(outcome=np.where(ROWS < 40, "oak", "elm")))
    assert data.take(ROWS[:50]).positive == "oak"
    assert arrange_table(data.frame.assign(n=ROWS), filters=(Filter("n", high=50),)).positive == "oak"


@pytest.mark.parametrize(
    "labels",
    [
        ["low", "medium", "high"],
        ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree", "Don't know"],
        ["never", "rarely", "sometimes", "often", "always"],
        ["I", "II", "III", "IV", "V", "IX"],
    ],
)
def test_labels_on_a_scale_keep_their_order_and_can_count_as_ranks(labels):
    frame = make_table(rating=draw(labels))
    assert arrange_table(frame, target="rating").classes == labels
    ranks = arrange_table(frame, kinds=(("rating", Kind.NUMBER),)).frame["rating"]
    assert list(ranks) == [labels.index(value) + 1 for value in frame["rating"]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [("region_code", "category"), ("FuelType", "category"), ("zip", "category"), ("lines_of_code", "number")],
)
def test_integers_are_categories_if_the_name_says_so(name, expected):
    frame = make_table(**{name: 1 + draw(6)})
    assert arrange_table(frame).kinds[name] == expected
    assert arrange_table(frame, reversals=((name, Check.CATEGORY_CODE),)).kinds[name] == "number"


@pytest.mark.parametrize(
    ("values", "code", "is_missing"),
    [
        (20 + draw(60), -999, True),
        (20 + draw(60), 9999, True),
        (draw(90_000), -999, True),
        (draw(400) / 10 - 20, -99.9, True),
        (1 + draw(5), 99, True),
        (20 + draw(75), 99, False),
        (900 + draw(300), 999, False),
        (draw(3000) - 1500, -999, False),
        (draw([199, 299, 499]), 999, False),
    ],
)
def test_a_code_far_outside_a_column_is_missing(values, code, is_missing):
    frame = make_table(value=np.where(ROWS % 20 == 0, code, values))
    data = arrange_table(frame)
    assert data.frame["value"].isna().sum() == 10 * is_missing
    assert any(f"Counted {code} as missing, in 10 cells" in note for note in data.notes) == is_missing
    assert arrange_table(frame, reversals=(("value", Check.MISSING_CODE),)).frame["value"].notna().all()


def test_a_missing_code_is_no_class_of_the_target():
    assert arrange_table(make_table(outcome=np.where(ROWS < 9, -999, ROWS % 2))).classes == ["0", "1"]


def test_the_notes_name_every_unused_column_and_why():
    remarks = [f"the text of remark number {number}" for number in ROWS]
    [note] = arrange_table(make_table(id=ROWS, remark=remarks, blank=np.nan)).notes
    assert (
        note == "Not used as features: “id” (the identifier role); “remark” (it is free text); “blank” (it is empty)."
    )
