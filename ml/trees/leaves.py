"""A tree as if-then rules: one for each leaf. Every row meets exactly one."""

from dataclasses import dataclass

import numpy as np

from ..boundaries import Scene
from ..boundaries.rule_text import RuleFormatter
from ..rules import Rule, node_rules
from .growth import Limits, Outcome, describe_predictions, grow, outcomes


@dataclass(frozen=True)
class Leaf:
    rule: Rule
    condition: str
    prediction: float  # a class's position, or a number
    verdict: str
    training_rows: int
    test_rows: int
    test_error: float  # NaN if no test row meets the rule


def leaf_rules(scene: Scene, limits: Limits) -> tuple[list[Leaf], Outcome]:
    """The rules, those with most training rows first, and how the whole tree does."""
    tree = grow(scene, limits)
    formatter = RuleFormatter(scene)
    rules, outputs, ends = node_rules(tree.model), scene.outputs(tree.model), tree.ends()[tree.model.apply(scene.X)]
    sizes, predictions, leaves = np.bincount(ends[scene.train]), outputs[:, ends], []
    nodes = np.argsort(-sizes, kind="stable")[: tree.leaves]
    for node, said in zip(nodes, describe_predictions(scene, outputs[:, nodes]), strict=True):
        tested = scene.training + np.flatnonzero(ends[scene.test] == node)
        error = scene.error(predictions, tested) if len(tested) else np.nan
        leaves.append(
            Leaf(rules[node], formatter.format_rule(rules[node]), *said, int(sizes[node]), len(tested), error)
        )
    return leaves, outcomes(scene, [tree])[0]
