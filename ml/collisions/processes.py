"""The two ways of making e- e+ mu- mu+ through two Z bosons. The leptons count as massless.

Each process makes some attempts, and returns the parents (4 x events) and leptons (4 x 4 leptons x events) of those
that succeed. The Higgs boson's decay follows its leading-order formula. How either parent moves, and the continuum's
shape, are simple forms with constants tuned to resemble a full simulation at 8 TeV.
"""

from functools import cache

import numpy as np

from .kinematics import decay, dot, moving, phase_space

Z_MASS, Z_WIDTH = 91.19, 2.50
HIGGS_MASS = 126.0  # as in simulations from the time of the discovery
_STEP = 0.25
_MASSES = np.arange(10, 125, _STEP) + _STEP / 2  # a little beyond what the analysis keeps
_PHOTON = 5.9  # how strongly a virtual photon stands in for a Z in the continuum

type Collisions = tuple[np.ndarray, np.ndarray]


def breit_wigner(m: np.ndarray) -> np.ndarray:
    """How willing a Z is to have the mass m."""
    return 1 / ((m**2 - Z_MASS**2) ** 2 + (Z_MASS * Z_WIDTH) ** 2)


def higgs(attempts: int, rng: np.random.Generator) -> Collisions:
    """H -> Z Z*. The Higgs boson is lighter than two Z bosons, so at least one is far below its usual mass."""
    cells = np.unravel_index(_draw(_higgs_masses(), attempts, rng), (len(_MASSES),) * 2)
    m1, m2 = (_MASSES[cell] + _STEP * rng.uniform(-0.5, 0.5, attempts) for cell in cells)
    parent = _produced(np.full(attempts, HIGGS_MASS), 26, rng)
    leptons = _four_leptons(parent, m1, m2, rng.uniform(-1, 1, attempts), rng)  # with no spin, it favours no direction

    a, b, c, d = leptons.swapaxes(0, 1)
    amplitude_squared = dot(a, c) * dot(b, d) + dot(a, d) * dot(b, c)
    happens = rng.uniform(size=attempts) * _largest_amplitude_squared(m1, m2) < amplitude_squared
    return parent[..., happens], leptons[..., happens]


def continuum(attempts: int, rng: np.random.Generator) -> Collisions:
    """q q -> Z Z, with no Higgs boson. Nothing fixes the total mass, so both Z bosons can have their usual one."""
    line_shape = _MASSES**3 * breit_wigner(_MASSES) + _PHOTON / _MASSES
    m1, m2 = _MASSES[_draw(line_shape, (2, attempts), rng)] + _STEP * rng.uniform(-0.5, 0.5, (2, attempts))
    # The total mass has the density phase_space / m^4.7. The beta distribution gives all of that but one factor.
    m = (m1 + m2) / np.sqrt(rng.beta(1.85, 1.5, attempts))
    happens = rng.uniform(size=attempts) ** 2 < 1 - ((m1 - m2) / m) ** 2
    m, m1, m2 = m[happens], m1[happens], m2[happens]

    # Faster Z bosons stay closer to the beams: the density is 1 / (1 - speed^2 cos^2).
    speed = phase_space(m, m1, m2)
    cos_theta = np.tanh(rng.uniform(-1, 1, len(m)) * np.arctanh(speed)) / speed
    parent = _produced(m, 18, rng)
    return parent, _four_leptons(parent, m1, m2, cos_theta, rng)


@cache
def _higgs_masses() -> np.ndarray:
    """The density of the two masses, cell by cell, leaving out any cell that reaches past the Higgs boson's mass."""
    m1, m2 = np.meshgrid(_MASSES, _MASSES)
    room = phase_space(HIGGS_MASS, m1, m2) * (m1 + m2 + _STEP < HIGGS_MASS)
    return (m1 * breit_wigner(m1) * m2 * breit_wigner(m2) * room * _largest_amplitude_squared(m1, m2)).ravel()


def _largest_amplitude_squared(m1: np.ndarray, m2: np.ndarray) -> np.ndarray:
    return (HIGGS_MASS**2 - m1**2 - m2**2) ** 2 / 16


def _draw(density: np.ndarray, shape: int | tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    return rng.choice(len(density), shape, p=density / density.sum())


def _produced(m: np.ndarray, median_pt: float, rng: np.random.Generator) -> np.ndarray:
    pt, rapidity = rng.lognormal(np.log(median_pt), 0.95, len(m)), rng.normal(0, 1.3, len(m))
    return moving(m, pt, rapidity, rng.uniform(-np.pi, np.pi, len(m)))


def _four_leptons(
    parent: np.ndarray, m1: np.ndarray, m2: np.ndarray, cos_theta: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    phi, cosines = rng.uniform(-np.pi, np.pi, (3, len(m1))), rng.uniform(-1, 1, (2, len(m1)))
    z1, z2 = decay(parent, m1, m2, cos_theta, phi[0])
    return np.stack([*decay(z1, 0, 0, cosines[0], phi[1]), *decay(z2, 0, 0, cosines[1], phi[2])], axis=1)
