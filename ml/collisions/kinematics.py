"""Special relativity, for many particles at once.

A four-momentum is an array whose first axis is (E, px, py, pz), in GeV. The beams run along z.
"""

import numpy as np


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3]


def mass(p: np.ndarray) -> np.ndarray:
    return np.sqrt(np.maximum(dot(p, p), 0))


def transverse(p: np.ndarray) -> np.ndarray:
    return np.sqrt(p[1] ** 2 + p[2] ** 2)


def pseudorapidity(p: np.ndarray) -> np.ndarray:
    return np.arcsinh(p[3] / transverse(p))


def azimuth(p: np.ndarray) -> np.ndarray:
    return np.arctan2(p[2], p[1])


def direction(vector: np.ndarray) -> np.ndarray:
    return vector / np.linalg.norm(vector, axis=0)


def moving(m: np.ndarray, pt: np.ndarray, rapidity: np.ndarray, phi: np.ndarray) -> np.ndarray:
    transverse_mass = np.hypot(m, pt)
    energy, pz = transverse_mass * np.cosh(rapidity), transverse_mass * np.sinh(rapidity)
    return np.array([energy, pt * np.cos(phi), pt * np.sin(phi), pz])


def boost(p: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """From the parent's rest frame to the frame in which the parent has this momentum."""
    m = mass(parent)
    energy = (parent[0] * p[0] + (parent[1:] * p[1:]).sum(axis=0)) / m
    return np.concatenate([[energy], p[1:] + parent[1:] * ((p[0] + energy) / (parent[0] + m))])


def seen_from(parent: np.ndarray, p: np.ndarray) -> np.ndarray:
    """The reverse: p in the parent's rest frame."""
    return boost(p, np.concatenate([parent[:1], -parent[1:]]))


def phase_space(m: np.ndarray | float, m1: np.ndarray | float, m2: np.ndarray | float) -> np.ndarray:
    """The room that a decay has: 2p / m, from 1 for massless daughters to 0 for daughters that are too heavy."""
    return np.sqrt(np.maximum(1 - ((m1 + m2) / m) ** 2, 0) * np.maximum(1 - ((m1 - m2) / m) ** 2, 0))


def decay(
    parent: np.ndarray, m1: np.ndarray | float, m2: np.ndarray | float, cos_theta: np.ndarray, phi: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two daughters, back to back in the parent's rest frame, where the first leaves at these angles."""
    m = mass(parent)
    p, sin_theta = m / 2 * phase_space(m, m1, m2), np.sqrt(1 - cos_theta**2)
    momentum = p * np.array([sin_theta * np.cos(phi), sin_theta * np.sin(phi), cos_theta])
    first, second = np.array([np.sqrt(p**2 + m1**2), *momentum]), np.array([np.sqrt(p**2 + m2**2), *-momentum])
    return boost(first, parent), boost(second, parent)
