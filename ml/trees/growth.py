"""A fitted tree, and its smaller selves. A shallower, pruned or half-grown tree is the same tree with fewer splits."""

import heapq
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.tree import BaseDecisionTree, DecisionTreeClassifier, DecisionTreeRegressor

from ..boundaries import Scene
from ..boundaries.rule_text import RuleFormatter
from ..models.catalogue import depth_setting
from ..rules import Rule, node_rules
from ..settings import Choice, scale
from ..wording import format_distinct

DEPTH = depth_setting(3)
LEAF = scale(
    "leaf", "Smallest leaf", 1, (1, 2, 3, 5, 8, 12, 20, 30, 50, 100), help="The fewest training rows in a leaf."
)
PRUNING = scale(
    "pruning",
    "Pruning",
    0.0,
    (0.0, 0.0001, 0.0003, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2),
    help="The price of a leaf, as a share of the root's impurity. Branches that gain less than they cost are cut off.",
)
CRITERION = Choice("criterion", "Impurity", "gini", {"gini": "Gini", "entropy": "Entropy"})
SIDE = 240  # cells along each side of a picture
MOST_STEPS = 60
_MOST_SPLITS_DRAWN = 255


@dataclass(frozen=True)
class Limits:
    depth: int | None = None
    leaf: int = 1
    pruning: float = 0.0
    criterion: str = "gini"  # for classes; for a number, impurity is the variance
    seed: int = 0  # breaks ties between equally good cuts


@dataclass(frozen=True)
class Tree:
    model: BaseDecisionTree
    is_split: np.ndarray  # for each of the model's nodes, whether it is split in this tree

    def children(self, node: int) -> tuple[int, int]:
        return int(self.model.tree_.children_left[node]), int(self.model.tree_.children_right[node])

    def levels(self) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """The split nodes at each depth, with their left and their right children."""
        levels, nodes = [], np.array([0])
        while len(nodes := nodes[self.is_split[nodes]]):
            levels.append((nodes, self.model.tree_.children_left[nodes], self.model.tree_.children_right[nodes]))
            nodes = np.concatenate(levels[-1][1:])
        return levels

    @property
    def leaves(self) -> int:
        return 1 + int(self.is_split.sum())

    @property
    def cost(self) -> np.ndarray:
        """Each node's impurity, times its share of the rows."""
        nodes = self.model.tree_
        return nodes.impurity * nodes.n_node_samples / nodes.n_node_samples[0]

    def keeping(self, splits: np.ndarray) -> Self:
        """Only the splits in this mask, and of those only the ones that the root still leads to."""
        reached = np.zeros_like(self.is_split)
        for nodes, _, _ in replace(self, is_split=self.is_split & splits).levels():
            reached[nodes] = True
        return replace(self, is_split=reached)

    def to_depth(self, depth: int | None) -> Self:
        return self if depth is None else self.keeping(self.model.tree_.compute_node_depths() <= depth)

    def pruned(self, price: float) -> Self:
        """The subtree with the least impurity + alpha x leaves (Breiman and others), found from the leaves up."""
        if not price:
            return self
        best, is_worth_it = self.cost + price * self.cost[0], np.zeros_like(self.is_split)
        for nodes, left, right in reversed(self.levels()):
            is_worth_it[nodes] = best[left] + best[right] < best[nodes]
            best[nodes] = np.minimum(best[nodes], best[left] + best[right])
        return self.keeping(is_worth_it)

    def ends(self) -> np.ndarray:
        """For each of the model's nodes, the node of this tree at which its rows stop."""
        ends = np.arange(len(self.is_split))
        for nodes, left, right in replace(self, is_split=self.model.tree_.children_left >= 0).levels():
            closed = ~self.is_split[nodes]
            ends[left[closed]] = ends[right[closed]] = ends[nodes[closed]]
        return ends

    def order(self) -> list[int]:
        """The splits in turn: always the one, of those within reach, that removes most impurity."""
        cost, order, within_reach = self.cost, [], [(0.0, 0)] if self.is_split[0] else []
        while within_reach:
            order.append(heapq.heappop(within_reach)[1])
            for child in self.children(order[-1]):
                if self.is_split[child]:
                    heapq.heappush(within_reach, (cost[list(self.children(child))].sum() - cost[child], child))
        return order

    def first(self, splits: list[int]) -> Self:
        return replace(self, is_split=np.isin(np.arange(len(self.is_split)), splits))


@dataclass(frozen=True)
class Outcome:
    leaves: int
    picture: np.ndarray
    train_error: float
    test_error: float


@dataclass(frozen=True)
class Node:
    parent: int  # its position in the list of nodes; the root's is its own
    place: tuple[float, int]  # in the diagram: across from 0 to 1, and depth
    rule: str
    rows: int
    impurity: float
    prediction: float  # a class's position, or a number
    verdict: str


@dataclass(frozen=True)
class Cut:
    node: int  # its position in the list of nodes
    column: str
    answer: str  # what the rows that go left have in common, such as "≤ 2.5"
    impurity_after: float
    ends: np.ndarray  # of its line on the plane; NaN if it has none there


@dataclass(frozen=True)
class Growth:
    nodes: list[Node]  # the root, then the two children of each cut
    cuts: list[Cut]
    steps: list[Outcome]  # after 0, 1, 2… cuts, and lastly after all of them


def grow(scene: Scene, limits: Limits) -> Tree:
    options = {"max_depth": limits.depth, "min_samples_leaf": limits.leaf, "random_state": limits.seed}
    model = (
        DecisionTreeClassifier(criterion=limits.criterion, **options)
        if scene.classes
        else DecisionTreeRegressor(**options)
    )
    model.fit(scene.X[scene.train], scene.tree_targets)
    model.tree_.impurity[:] *= scene.target_unit[1] ** 2
    return Tree(model, model.tree_.children_left >= 0).pruned(limits.pruning)


def outcomes(scene: Scene, trees: list[Tree]) -> list[Outcome]:
    """For trees that share a model, so that the rows and the mesh go down it only once."""
    model = trees[0].model
    outputs, of_rows, of_cells = scene.outputs(model), model.apply(scene.X), scene.leaf_map(model, SIDE)
    shades, results = scene.shade(outputs), []
    for tree in trees:
        ends = tree.ends()
        errors = (scene.error(outputs[:, ends[of_rows]], rows) for rows in (scene.train, scene.test))
        results.append(Outcome(tree.leaves, shades[ends][of_cells], *errors))
    return results


def growth(scene: Scene, limits: Limits) -> Growth:
    tree = grow(scene, limits)
    order, model, rules = tree.order(), tree.model.tree_, node_rules(tree.model)
    sizes = sorted({*range(min(len(order), MOST_STEPS) + 1), len(order)})
    steps = outcomes(scene, [tree.first(order[:size]) for size in sizes])

    order = order[:_MOST_SPLITS_DRAWN]
    born = [0, *(child for node in order for child in tree.children(node))]
    position = {node: index for index, node in enumerate(born)}
    parents = [0, *(position[node] for node in order for _ in "lr")]
    across, depths, outputs = _across(tree.first(order)), model.compute_node_depths() - 1, scene.outputs(tree.model)
    formatter = RuleFormatter(scene)
    verdicts = dict(zip(born, describe_predictions(scene, outputs[:, born]), strict=True))
    nodes = [
        Node(
            parent,
            (float(across[node]), int(depths[node])),
            formatter.format_rule(rules[node]),
            int(model.n_node_samples[node]),
            max(float(model.impurity[node]), 0.0),
            *verdicts[node],
        )
        for node, parent in zip(born, parents, strict=True)
    ]
    return Growth(nodes, [_cut(scene, tree, node, position[node], rules[node], formatter) for node in order], steps)


def describe_predictions(scene: Scene, outputs: np.ndarray) -> list[tuple[float, str]]:
    """Return each node's prediction as a number and as text. `outputs` has the shape (class_count or 1, node_count)."""
    if not scene.classes:
        return list(zip(outputs[0].tolist(), format_distinct(outputs[0]), strict=True))
    return [(int(output.argmax()), f"{scene.classes[output.argmax()]} ({output.max():.0%})") for output in outputs.T]


def _cut(scene: Scene, tree: Tree, node: int, position: int, rule: Rule, formatter: RuleFormatter) -> Cut:
    model, children = tree.model.tree_, list(tree.children(node))
    column, at = scene.columns[model.feature[node]], model.threshold[node]
    ends = np.full((2, 2), np.nan)
    if model.feature[node] in scene.axes and scene.meets(rule):
        ends = scene.box(rule).T
        ends[:, scene.axes.index(model.feature[node])] = at
    after = np.average(model.impurity[children], weights=model.n_node_samples[children])
    answer = formatter.format_condition(model.feature[node], -np.inf, at).removeprefix(f"{column.feature} ")
    return Cut(position, column.feature, answer, max(float(after), 0.0), ends)


def _across(tree: Tree) -> np.ndarray:
    """Leaves evenly spaced, in the order of their numbers, which is left to right. A parent is midway above its two."""
    leaves, across = np.unique(tree.ends()[tree.model.tree_.children_left < 0]), np.zeros(len(tree.is_split))
    across[leaves] = (np.arange(len(leaves)) + 0.5) / len(leaves)
    for nodes, left, right in reversed(tree.levels()):
        across[nodes] = (across[left] + across[right]) / 2
    return across
