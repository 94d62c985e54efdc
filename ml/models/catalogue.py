"""Every model, declared once. Widgets, links, the gallery, tuning and exported code derive from these entries."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any, Literal

from sklearn import ensemble
from sklearn.base import BaseEstimator
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from ..networks.activations import NAMES as ACTIVATIONS
from ..networks.estimators import NetworkClassifier, NetworkRegressor
from ..settings import Choice, Number, Setting, scale
from .rulefit import RuleFitClassifier, RuleFitRegressor

type Task = Literal["classification", "regression"]
type Builder = Callable[..., BaseEstimator]  # takes the values of the model's parameters, in their order


@dataclass(frozen=True)
class Model:
    name: str
    idea: str
    formula: str
    parameters: tuple[Setting[Any], ...]
    classifier: Builder | None = None
    regressor: Builder | None = None
    scaled: bool = True  # whether its answer depends on the columns' units
    most_rows: int | None = None  # beyond which fitting takes too long, so a stated sample is used
    most_columns: int | None = None
    fails_when: str = "Try other settings, or another model."
    in_gallery: bool = True  # one of the lectures' standard models
    scaled_target: bool = False  # its settings suppose a numeric target of about unit size
    # Both by the estimator's own parameter names. `sound` replaces defaults that were chosen to make a clear picture.
    sound: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, list[Any]] = field(default_factory=dict)  # what tuning tries; a tie goes to the first

    def builder(self, task: Task) -> Builder | None:
        return self.classifier if task == "classification" else self.regressor

    def estimator(self, task: Task, values: Mapping[str, Any] | None = None, seed: int = 0) -> BaseEstimator:
        """A new estimator. Parameters missing from `values` take their defaults."""
        if (build := self.builder(task)) is None:
            raise ValueError(f"{self.name} does not do {task}")
        estimator = build(*((values or {}).get(parameter.key, parameter.default) for parameter in self.parameters))
        if hasattr(estimator, "random_state"):
            estimator.random_state = seed
        return estimator


def models_for(task: Task, *, gallery_only: bool = True) -> dict[str, Model]:
    return {key: model for key, model in MODELS.items() if model.builder(task) and model.in_gallery >= gallery_only}


def depth_setting(default: int | None) -> Choice[int | None]:
    options: dict[int | None, str] = {depth: str(depth) for depth in (*range(1, 11), 12, 15, 20)}
    help = "The most questions asked on the way from the root to a leaf."
    return Choice("depth", "Depth", default, options | {None: "no limit"}, ordered=True, help=help)


def _network(kind: Builder) -> Builder:
    return lambda units, layers, activation, penalty, dropout: kind((units,) * layers, activation, penalty, dropout)


def _machine(kind: Builder, **options: bool) -> Builder:
    # coef0 = 1 keeps the polynomial kernel's lower powers; max_iter ends a hopeless fit with a large C.
    return lambda c, gamma, kernel: kind(
        kernel=kernel, C=c, gamma=gamma or "auto", coef0=1.0, max_iter=1_000_000, **options
    )


_STRENGTHS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0)
_TREES = scale("trees", "Trees", 100, (1, 2, 3, 5, 10, 20, 50, 100, 200, 500), help="More trees give a steadier vote.")
_ROUNDS = replace(_TREES, key="rounds", label="Rounds", help="Each round adds a tree that mends the errors so far.")
_RATE = scale("rate", "Learning rate", 0.1, (0.01, 0.03, 0.1, 0.3, 1.0), help="How much of each new tree is added.")
_LEAF = Number("leaf", "Smallest leaf", 1, 1, 50, 1, help="The fewest training rows that a leaf may hold.")
_SHRINKAGE = scale(
    "shrinkage",
    "Shrinkage",
    0.0,
    (0.0, 0.001, 0.01, 0.1, 0.3, 0.6, 1.0),
    help="Pulls the covariance towards a sphere, which helps when rows are few.",
)
_GAMMAS = {0.0: "1 / features"} | {gamma: f"{gamma:g}" for gamma in _STRENGTHS[:-2]}
_SINGULAR = (
    "It needs at least two rows of each class, and features that vary within the classes. "
    "Raise the shrinkage, or use fewer features."
)

_FOREST_GRID: dict[str, list[Any]] = {"min_samples_leaf": [1, 5, 20]}

DUMMY = "dummy"
MODELS = {
    DUMMY: Model(
        "Dummy",
        "Ignores the features, and always answers with the commonest class, or the mean. It is the score to beat.",
        r"p(c \mid x) = p(c), \qquad \hat y = \bar y",
        (),
        DummyClassifier,
        DummyRegressor,
        in_gallery=False,
    ),
    "linear": Model(
        "Linear regression",
        "The weighted sum of the features with the least squared error.",
        r"\hat y = b + w \cdot x",
        (),
        # The default tolerance silently drops small singular values, and with them real effects.
        regressor=lambda: LinearRegression(tol=1e-12),
    ),
    "logistic": Model(
        "Logistic regression",
        "A weighted sum of the features, squashed into a probability. Its boundaries are straight.",
        r"p(y = 1 \mid x) = \frac{1}{1 + e^{-(b + w \cdot x)}}",
        (scale("c", "C (1 / penalty)", 1.0, (*_STRENGTHS, inf), help="A small C shrinks the weights. ∞ is R's glm."),),
        lambda c: LogisticRegression(alpha=1 / c, tol=1e-8, max_iter=1000),
        grid={"alpha": [1.0, 100.0, 10.0, 0.1, 0.01]},
    ),
    "knn": Model(
        "k nearest neighbours",
        "The k training rows nearest to a point vote on it. A small k follows every stray row.",
        r"p(c \mid x) = \frac{1}{k} \sum_{i \in N_k(x)} [y_i = c]",
        (
            Number("k", "Neighbours, k", 5, 1, 50, 1, help="How many training rows vote."),
            Choice("weights", "Votes", "uniform", {"uniform": "Equal", "distance": "Nearer counts more"}),
        ),
        lambda k, weights: KNeighborsClassifier(k, weights=weights),
        lambda k, weights: KNeighborsRegressor(k, weights=weights),
        fails_when="It needs at least k training rows. Lower k.",
        most_rows=50_000,
        grid={"n_neighbors": [5, 1, 3, 11, 25]},
    ),
    "naive-bayes": Model(
        "Naive Bayes",
        "Each class is a Gaussian, and the features are taken to be independent within it.",
        r"p(c \mid x) \propto p(c) \prod_j \mathcal{N}(x_j;\, \mu_{cj}, \sigma_{cj}^2)",
        # With next to none, a 0/1 column that is constant within a class would outvote every other feature.
        (scale("smoothing", "Smoothing", 0.01, (1e-9, 0.001, 0.01, 0.1, 1.0), help="Added to every variance."),),
        lambda smoothing: GaussianNB(var_smoothing=smoothing),
        grid={"var_smoothing": [0.01, 0.001, 0.1, 1.0]},
    ),
    "lda": Model(
        "Linear discriminant",
        "LDA: each class is a Gaussian, and all share one covariance, so the boundaries are straight.",
        r"p(c \mid x) \propto p(c)\, \mathcal{N}(x;\, \mu_c, \Sigma)",
        (_SHRINKAGE,),
        lambda shrinkage: LinearDiscriminantAnalysis("lsqr", shrinkage) if shrinkage else LinearDiscriminantAnalysis(),
        most_columns=3000,
        sound={"solver": "lsqr", "shrinkage": 0.01},
        grid={"shrinkage": [0.01, 0.1, 0.3, 0.6]},
        fails_when=_SINGULAR,
    ),
    "qda": Model(
        "Quadratic discriminant",
        "QDA: each class is a Gaussian with a covariance of its own, so the boundaries curve.",
        r"p(c \mid x) \propto p(c)\, \mathcal{N}(x;\, \mu_c, \Sigma_c)",
        (replace(_SHRINKAGE, default=0.01),),
        lambda shrinkage: QuadraticDiscriminantAnalysis(solver="eigen", shrinkage=shrinkage, tol=1e-12),
        most_columns=1000,
        grid={"shrinkage": [0.01, 0.1, 0.3, 0.6]},
        fails_when=_SINGULAR,
    ),
    "svm": Model(
        "Support vector machine",
        "The widest margin between the classes. A kernel lets the boundary bend; only rows near it matter.",
        r"f(x) = b + \sum_i \alpha_i y_i K(x_i, x), \qquad K_\text{RBF}(a, b) = e^{-\gamma \lVert a - b \rVert^2}",
        (
            scale("c", "C (cost of a mistake)", 1.0, _STRENGTHS, help="A large C narrows the margin to fit more rows."),
            Choice("gamma", "Gamma", 0.0, _GAMMAS, ordered=True, help="A large gamma gives each row a short reach."),
            Choice("kernel", "Kernel", "rbf", {"rbf": "Radial (RBF)", "linear": "Linear", "poly": "Cubic"}),
        ),
        _machine(SVC, break_ties=True),
        _machine(SVR),
        most_rows=10_000,
        scaled_target=True,
        grid={"C": [1.0, 0.1, 10.0, 100.0], "gamma": ["auto", 0.01, 1.0]},
    ),
    "tree": Model(
        "Decision tree",
        "Questions about one feature at a time, each chosen to leave purer groups. Its regions are boxes.",
        r"\text{Gini} = 1 - \sum_c p_c^2",
        (depth_setting(4), _LEAF),
        lambda depth, leaf: DecisionTreeClassifier(max_depth=depth, min_samples_leaf=leaf),
        lambda depth, leaf: DecisionTreeRegressor(max_depth=depth, min_samples_leaf=leaf),
        scaled=False,
        grid={"max_depth": [4, 2, 8, None], "min_samples_leaf": [1, 5, 20]},
    ),
    "bagging": Model(
        "Bagged trees",
        "Trees grown on resamples of the rows, then averaged. Averaging steadies them.",
        r"p(c \mid x) = \frac{1}{K} \sum_{k=1}^K p_k(c \mid x)",
        (replace(_TREES, default=50), depth_setting(None)),
        # A forest that may use every feature at every split is bagging.
        lambda trees, depth: ensemble.RandomForestClassifier(trees, max_depth=depth, max_features=None),
        lambda trees, depth: ensemble.RandomForestRegressor(trees, max_depth=depth, max_features=None),
        scaled=False,
        most_rows=50_000,
        grid=_FOREST_GRID,
    ),
    "forest": Model(
        "Random forest",
        "Bagged trees that each see only a few random features at each split, so that their errors differ.",
        r"p(c \mid x) = \frac{1}{K} \sum_{k=1}^K p_k(c \mid x), \qquad m \approx \sqrt{p}",
        (_TREES, depth_setting(5)),
        lambda trees, depth: ensemble.RandomForestClassifier(trees, max_depth=depth),
        lambda trees, depth: ensemble.RandomForestRegressor(trees, max_depth=depth, max_features=1 / 3),
        scaled=False,
        most_rows=100_000,
        sound={"max_depth": None},
        grid=_FOREST_GRID,
    ),
    "adaboost": Model(
        "AdaBoost",
        "Small trees in turn, each weighting the rows that the last ones got wrong. Better trees get more say.",
        r"F(x) = \sum_k \alpha_k h_k(x), \qquad \alpha_k = \ln \frac{1 - \varepsilon_k}{\varepsilon_k}",
        (replace(_ROUNDS, default=50), depth_setting(2)),
        lambda rounds, depth: ensemble.AdaBoostClassifier(DecisionTreeClassifier(max_depth=depth), n_estimators=rounds),
        scaled=False,
        fails_when="Its first tree is no better than chance, so there is nothing to boost. Raise the depth.",
        most_rows=100_000,
        grid={"learning_rate": [1.0, 0.3], "n_estimators": [50, 150]},
    ),
    "boosting": Model(
        "Gradient boosting",
        "Small trees in turn, each fitted to the gradient of the loss that the others leave.",
        r"F_k(x) = F_{k-1}(x) + \eta\, h_k(x)",
        (_ROUNDS, depth_setting(3), _RATE),
        lambda rounds, depth, rate: ensemble.HistGradientBoostingClassifier(
            max_iter=rounds, max_depth=depth, learning_rate=rate, min_samples_leaf=5, early_stopping=False
        ),
        lambda rounds, depth, rate: ensemble.HistGradientBoostingRegressor(
            max_iter=rounds, max_depth=depth, learning_rate=rate, min_samples_leaf=5, early_stopping=False
        ),
        scaled=False,
        sound={"max_depth": 4},
        grid={"max_depth": [4, 2, 8], "learning_rate": [0.1, 0.03]},
    ),
    "mlp": Model(
        "Neural network (MLP)",
        "Layers of weighted sums, each bent by an activation. More units can draw more intricate boundaries.",
        r"h = \tanh(W_1 x + b_1), \qquad p = \operatorname{softmax}(W_2 h + b_2)",
        (
            scale("units", "Units in a layer", 8, (1, 2, 3, 4, 8, 16, 32, 64), help="Each unit adds one soft edge."),
            Number("layers", "Hidden layers", 1, 1, 4, 1, help="Later layers combine the edges of earlier ones."),
            Choice("activation", "Activation", "tanh", ACTIVATIONS),
            scale("penalty", "L2 penalty", 0.1, (0.0, *_STRENGTHS[:9]), help="Keeps the weights small."),
            Number("dropout", "Dropout", 0.0, 0.0, 0.8, 0.1, help="The share of units silenced in each training step."),
        ),
        _network(NetworkClassifier),
        _network(NetworkRegressor),
        most_rows=100_000,
        scaled_target=True,
        sound={"hidden": (32,), "activation": "relu", "penalty": 1.0, "rate": 0.01},
        grid={"penalty": [1.0, 0.1, 10.0], "hidden": [(32,), (64, 32)]},
    ),
    "rulefit": Model(
        "RuleFit",
        "The nodes of small boosted trees become yes-or-no rules, and the lasso keeps the few that help.",
        r"F(x) = a_0 + \sum_k a_k r_k(x) + \sum_j b_j x_j",
        (
            _TREES,
            Number("depth", "Depth", 3, 1, 5, 1, help="The most conditions in one rule."),
            scale("penalty", "Penalty", 0.5, (0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0), help="More keeps fewer rules."),
        ),
        RuleFitClassifier,
        RuleFitRegressor,
        scaled=False,
        most_rows=20_000,
        in_gallery=False,
        grid={"penalty": [0.5, 0.2, 2.0]},
    ),
}
