"""The built-in data sets, each with its credit."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .. import collisions
from ..settings import SEED, Setting
from . import generators
from .dataset import Dataset
from .meaning import Meaning, arrange
from .roles import Role

BUNDLE = Path(__file__).with_name("bundle")


@dataclass(frozen=True)
class BuiltIn:
    name: str
    credit: str
    make: Callable[..., pd.DataFrame]  # takes the values of `settings`, by key
    roles: Mapping[str, Role] = field(default_factory=dict)
    settings: tuple[Setting[Any], ...] = ()


def load(key: str, values: Mapping[str, Any] | None = None) -> Dataset:
    """A built-in data set. `values` are a generator's settings; any that are left out take their defaults."""
    entry = CATALOGUE[key]
    values = {setting.key: setting.default for setting in entry.settings} | dict(values or {})
    data = Dataset.of(entry.make(**values), entry.name, entry.credit, entry.roles)
    if generators.NOISE in entry.settings:
        return replace(data, ranges=_widest_ranges(key, values["size"], values["seed"]))
    return replace(arrange(data, Meaning()), notes=())  # a page arranges it again, with the user's roles


@lru_cache(1000)
def _widest_ranges(key: str, size: int, seed: int) -> dict[str, tuple[float, float]]:
    entry = CATALOGUE[key]
    noisiest = entry.make(size=size, noise=generators.NOISE.high, seed=seed)
    return {name: (column.min(), column.max()) for name, column in noisiest.items() if name not in entry.roles}


def _from_scikit_learn(name: str, target: str, labels: list[str] | None = None, **options: bool) -> pd.DataFrame:
    from sklearn import datasets  # a second to import, which the other data sets need not wait for

    bunch = getattr(datasets, f"load_{name}")(as_frame=True, **options)
    names = labels or bunch.get("target_names")
    return bunch.data.assign(**{target: bunch.target if names is None else np.asarray(names)[bunch.target]})


def _mnist() -> pd.DataFrame:
    with np.load(BUNDLE / "mnist_5k.npz") as file:
        pixels = [f"pixel_{row}_{column}" for row in range(28) for column in range(28)]
        return pd.DataFrame(file["images"].reshape(-1, 784), columns=pixels, dtype=int).assign(digit=file["labels"])


def _bundled(file: str) -> Callable[[], pd.DataFrame]:
    return partial(pd.read_csv, BUNDLE / file)


def _simulated(name: str, shape: generators.Shape) -> BuiltIn:
    settings = (generators.NOISE, generators.SIZE, SEED)
    make = partial(generators.generate, shape)
    return BuiltIn(f"{name} (simulated)", "Simulated by ML Lectern.", make, {"class": Role.TARGET}, settings)


def _planted(name: str, target: str) -> BuiltIn:
    credit = (
        "Simulated by ML Lectern. The target follows relevant 1 + 0.8 relevant 2 + 1.5 pair A × pair B, plus noise."
    )
    noise = replace(generators.NOISE, help="How much of the target no feature explains.")
    make = partial(generators.planted, target == "class")
    return BuiltIn(f"{name} (simulated)", credit, make, {target: Role.TARGET}, (noise, generators.SIZE, SEED))


_SUNSPOTS = "US National Geophysical Data Center (NOAA). Public domain."

CATALOGUE = {
    "iris": BuiltIn(
        "Iris flowers",
        "Measured by E. Anderson; published by R. A. Fisher (1936). From scikit-learn.",
        partial(_from_scikit_learn, "iris", "species"),
        {"species": Role.TARGET},
    ),
    "wine": BuiltIn(
        "Wine",
        "M. Forina and others, PARVUS; UCI Machine Learning Repository. From scikit-learn.",
        partial(_from_scikit_learn, "wine", "cultivar", ["cultivar 1", "cultivar 2", "cultivar 3"]),
        {"cultivar": Role.TARGET},
    ),
    "breast-cancer": BuiltIn(
        "Breast cancer",
        "W. H. Wolberg, W. N. Street and O. L. Mangasarian, Wisconsin (1995); UCI. From scikit-learn.",
        partial(_from_scikit_learn, "breast_cancer", "diagnosis"),
        {"diagnosis": Role.TARGET},
    ),
    "digits": BuiltIn(
        "Digits, 8 × 8",
        "E. Alpaydin and C. Kaynak (1998); UCI Machine Learning Repository. From scikit-learn.",
        partial(_from_scikit_learn, "digits", "digit"),
        {"digit": Role.TARGET},
    ),
    "diabetes": BuiltIn(
        "Diabetes",
        "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani (2004). From scikit-learn.",
        partial(_from_scikit_learn, "diabetes", "progression", scaled=False),
        {"progression": Role.TARGET},
    ),
    "students": BuiltIn(
        "Student grades",
        "From N. Amoroso's lecture “Machine learning techniques: an introduction” (Tirana, 2020).",
        _bundled("students.csv"),
        {"student": Role.IDENTIFIER},
    ),
    "penguins": BuiltIn(
        "Palmer penguins",
        "K. Gorman and Palmer Station LTER (2014); packaged by A. Horst, A. Hill and K. Gorman. CC0.",
        _bundled("penguins.csv"),
        {"species": Role.TARGET},
    ),
    "mtcars": BuiltIn(
        "Motor Trend cars",
        "Motor Trend (1974); Henderson and Velleman, Biometrics 37, 391 (1981).",
        _bundled("mtcars.csv"),
        {"model": Role.IDENTIFIER, "mpg": Role.TARGET},
    ),
    "khan": BuiltIn(
        "Khan tumour genes",
        "Khan and others, Nature Medicine 7, 673 (2001); packaged by James, Witten, Hastie, Tibshirani and Taylor.",
        _bundled("khan_genes.csv.gz"),
        {"tumour": Role.TARGET},
    ),
    "mnist": BuiltIn(
        "MNIST digits, 28 × 28",
        "Y. LeCun, C. Cortes and C. Burges, from NIST data; subset by S. Raschka. CC BY-SA 3.0.",
        _mnist,
        {"digit": Role.TARGET},
    ),
    "sunspots": BuiltIn("Sunspots by year", _SUNSPOTS, _bundled("sunspots_yearly.csv"), {"sunspots": Role.TARGET}),
    "sunspots-monthly": BuiltIn(
        "Sunspots by month", _SUNSPOTS, _bundled("sunspots_monthly.csv"), {"sunspots": Role.TARGET}
    ),
    "higgs": BuiltIn(
        "Higgs events (simulated)",
        "A simplified simulation by ML Lectern of H → ZZ* → 4 leptons and the ZZ continuum. Momenta are in GeV.",
        collisions.simulate,
        {"class": Role.TARGET, "weight": Role.WEIGHT},
        (collisions.SIZE, SEED),
    ),
    "moons": _simulated("Moons", generators.moons),
    "circles": _simulated("Circles", generators.circles),
    "spirals": _simulated("Spirals", generators.spirals),
    "xor": _simulated("XOR", generators.xor),
    "blobs": _simulated("Blobs", generators.blobs),
    "two-blobs": _simulated("Two blobs", generators.two_blobs),
    "planted": _planted("Planted features", "class"),
    "planted-number": _planted("Planted features, numeric target", "outcome"),
}
