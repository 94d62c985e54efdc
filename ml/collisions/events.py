"""From collisions to a table: a detector measures the leptons, and a physicist computes masses and angles from them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ..settings import scale
from .kinematics import azimuth, direction, mass, pseudorapidity, seen_from, transverse
from .processes import Z_MASS, Collisions, continuum, higgs

SIZE = scale(
    "size",
    "Events",
    10_000,
    (200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000),
    help="How many events to simulate, half of them signal. Their weights keep the expected numbers the same.",
)
LEPTONS = ("electron", "positron", "muon", "antimuon")
HIGH_LEVEL = ("mZ1", "mZ2", "m4l", "pt4l", "cos_theta_star", "cos_theta1", "cos_theta2", "phi")
LOW_LEVEL = tuple(f"{lepton}_{quantity}" for quantity in ("pt", "eta", "phi") for lepton in LEPTONS)
EXPECTED = {"background": 300.0, "signal": 20.0}  # the events that our imagined experiment records, on average

_RESOLUTION = 0.028  # of a lepton's momentum
_BATCH = 20_000  # attempts at a time, which bounds the memory


def simulate(size: int, seed: int = 0) -> pd.DataFrame:
    """Background and signal events in turn. A row's weight is how many recorded events it stands for."""
    columns = [*HIGH_LEVEL, *LOW_LEVEL, "weight"]
    table = np.empty((len(columns), size))
    streams = np.random.default_rng(seed).spawn(2)
    for label, (process, expected) in enumerate(zip((continuum, higgs), EXPECTED.values(), strict=True)):
        events = table[:, label::2]
        _record(process, events[:-1], streams[label])
        events[-1] = expected / max(events.shape[1], 1)
    frame = pd.DataFrame(table.T, columns=columns, copy=False)
    frame["class"] = pd.Categorical.from_codes(np.arange(size) % 2, list(EXPECTED))
    return frame


def detect(leptons: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The measured leptons of the events in which all four are seen."""
    shape = leptons.shape[1:]
    kept_after_radiating = 1 - 0.5 * rng.uniform(size=shape) ** 40  # nearly always all of the momentum
    leptons = leptons * kept_after_radiating * rng.normal(1.005, _RESOLUTION, shape)  # calibrated to make up for it
    pt = transverse(leptons)
    seen = ((pt > 5) & (abs(pseudorapidity(leptons)) < 2.5)).all(axis=0)
    triggers = (pt > 20).any(axis=0) & ((pt > 10).sum(axis=0) >= 2)
    return leptons[..., seen & triggers]


def low_level(leptons: np.ndarray) -> np.ndarray:
    return np.vstack([transverse(leptons), pseudorapidity(leptons), azimuth(leptons)])


def high_level(leptons: np.ndarray) -> np.ndarray:
    """Z1 is the pair whose mass is nearer to the Z boson's. The angles are those of the four leptons' rest frame."""
    gaps = abs(mass(leptons[:, ::2] + leptons[:, 1::2]) - Z_MASS)
    leptons = np.where(gaps[0] <= gaps[1], leptons, leptons[:, [2, 3, 0, 1]])
    total = leptons.sum(axis=1)
    a, b, c, d = seen_from(total[:, None], leptons).swapaxes(0, 1)
    z1, z2 = a + b, c + d
    flight = direction(z1[1:])
    cos_theta1 = (direction(seen_from(z1, a)[1:]) * flight).sum(axis=0)
    cos_theta2 = -(direction(seen_from(z2, c)[1:]) * flight).sum(axis=0)
    normal1, normal2 = np.cross(a[1:], b[1:], axis=0), np.cross(d[1:], c[1:], axis=0)  # of the two decay planes
    phi = np.arctan2((flight * np.cross(normal2, normal1, axis=0)).sum(axis=0), (normal1 * normal2).sum(axis=0))
    return np.array([mass(z1), mass(z2), mass(total), transverse(total), flight[2], cos_theta1, cos_theta2, phi])


def _record(
    process: Callable[[int, np.random.Generator], Collisions], events: np.ndarray, rng: np.random.Generator
) -> None:
    """Fill each column of `events` with an event that is seen and passes the loose selection."""
    done = 0
    while (wanted := events.shape[1] - done) > 0:
        leptons = detect(process(min(_BATCH, 100 + 4 * wanted), rng)[1], rng)
        features = np.vstack([high_level(leptons), low_level(leptons)])
        m1, m2, m4l = features[:3]
        selected = features[:, (m1 > 40) & (m1 < 120) & (m2 > 12) & (m2 < 120) & (m4l > 100)][:, :wanted]
        events[:, done : done + selected.shape[1]] = selected
        done += selected.shape[1]
