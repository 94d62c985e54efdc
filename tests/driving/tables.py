"""Small tables, ordinary and awkward, as the bytes of CSV files."""

import numpy as np
import pandas as pd

MARKUP = "**a** $x$ <b>b</b> [c](d)"


def csv(frame):
    return frame.to_csv(index=False).encode()


def clinic(rows=120, seed=0):
    """Names, numbers, text and gaps, with a target that depends on them."""
    rng = np.random.default_rng(seed)
    ill = np.arange(rows) % 3 == 0
    frame = pd.DataFrame(
        {
            "name": [f"P{number:03}" for number in range(rows)],
            "age": (50 + 12 * ill + rng.normal(0, 8, rows)).round(1),
            "marker": (2 + 1.5 * ill + rng.normal(0, 1, rows)).round(2),
            "dose": rng.uniform(1, 9, rows).round(2),
            "ward": rng.choice(["north", "south", "east"], rows),
            "diagnosis": np.where(ill, "cancer", "healthy"),
        }
    )
    frame.loc[[3, 17], "marker"] = np.nan
    frame.loc[5, "ward"] = None
    return frame


def visits():
    """Return the clinic table with four rows for each patient, a date column and a missing target."""
    frame = clinic().drop(columns="name")
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.index * 7 % 120, "D")
    return frame.assign(patient_id=frame.index // 4, seen=dates, diagnosis=frame["diagnosis"].mask(frame.index == 8))


def awkward():
    rng, base = np.random.default_rng(1), clinic(60)
    noise = pd.DataFrame(rng.normal(size=(12, 300)).round(3)).add_prefix("g")
    return {
        "ordinary": clinic(),
        "tiny": pd.DataFrame({"a": [1.5, 2.5, 4], "b": [3.5, 1, 2], "class": ["u", "v", "u"]}),
        "two rows": pd.DataFrame({"a": [1.5, 2.5], "class": ["u", "v"]}),
        "one column": base[["age"]],
        "one feature": base[["age", "diagnosis"]],
        "wide": noise.assign(label=["u", "v"] * 6),
        "all text": base[["ward", "diagnosis"]].assign(shift=rng.choice(["day", "night"], 60)),
        "constant": base[["diagnosis"]].assign(a=1.5, b=2.5, c=7.5),
        "one constant": base.assign(dose=0.1),
        "mostly missing": base.assign(age=base["age"].where(base.index < 2), dose=np.nan),
        "one class": base.assign(diagnosis="healthy"),
        "rare class": base.assign(diagnosis=["rare", *base["diagnosis"][1:]]),
        "missing labels": base.assign(diagnosis=base["diagnosis"].mask(base.index % 7 == 0)),
        "fifty classes": clinic(200).assign(diagnosis=[f"type {number % 50}" for number in range(200)]),
        "magnitudes": base.assign(age=base["age"] * 1e15, marker=base["marker"] * 1e-15),
        "numeric target": base.drop(columns="diagnosis").rename(columns={"dose": "target"}),
        "dates and groups": base.assign(seen=pd.date_range("2020-01-01", periods=60), patient_id=base.index // 4),
        "markup": base.rename(columns={"age": MARKUP}).replace({"cancer": "<i>=1+1</i>", "healthy": "%{x} :smile:"}),
    }
