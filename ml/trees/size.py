"""Training and test error as a tree is allowed to grow."""

from dataclasses import dataclass, replace
from typing import Any

from ..boundaries import Scene
from ..progress import Work
from ..settings import Choice
from .growth import DEPTH, LEAF, PRUNING, Limits, Outcome, grow, outcomes

SWEPT: dict[str, Choice[Any]] = {setting.key: setting for setting in (DEPTH, LEAF, PRUNING)}


@dataclass(frozen=True)
class Sweep:
    name: str
    labels: list[str]  # the values tried, from the smallest tree to the largest
    outcomes: list[Outcome]

    @property
    def best(self) -> int:
        """The smallest tree with the least test error."""
        return min(range(len(self.outcomes)), key=lambda step: self.outcomes[step].test_error)


def sweep(scene: Scene, limits: Limits, key: str) -> Work[Sweep]:
    """Vary the limit named by `key`, and hold the others. Only the leaf size changes which cuts are best."""
    options = SWEPT[key].options
    if key == "depth":
        whole = grow(scene, replace(limits, depth=None, pruning=0.0))
        values: list[Any] = [depth for depth in options if depth and depth < whole.model.get_depth()] + [None]
        results = outcomes(scene, [whole.to_depth(depth).pruned(limits.pruning) for depth in values])
    elif key == "pruning":
        whole, values = grow(scene, replace(limits, pruning=0.0)), list(options)[::-1]
        results = outcomes(scene, [whole.pruned(price) for price in values])
    else:
        values, results = [leaf for leaf in options if 2 * leaf <= scene.training][::-1], []
        for leaf in values:
            yield len(results) / len(values)
            results += outcomes(scene, [grow(scene, replace(limits, leaf=leaf))])
    return Sweep(SWEPT[key].label, [options[value] for value in values], results)
