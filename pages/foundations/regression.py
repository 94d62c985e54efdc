"""Regression: a hypothesis, a cost, and a way to lower it."""

from components import layout
from components.datasets import current_dataset
from components.regression_views import curves, descent, lines
from ml.regression import require_numbers, require_numeric_feature

# Each view's button, what it needs of a table, and what draws it.
VIEWS = {
    "hand": ("By hand", require_numbers, lines.show_by_hand),
    "descent": ("Descent", require_numeric_feature, descent.show),
    "predict": ("Predict", require_numbers, lines.show_prediction),
    "errors": ("Errors", require_numbers, lines.show_errors),
    "curves": ("Curves", require_numbers, curves.show_polynomials),
    "logistic": ("Logistic", require_numeric_feature, curves.show_logistic),
    "structures": ("Structures", require_numbers, lines.show_structures),
}
LINE = [
    "The **hypothesis** is a line, and its **cost** is half its mean squared miss:",
    layout.formula(r"h(x) = \theta_0 + \theta_1 x, \qquad J(\theta) = \frac{1}{2n} \sum_i (h(x_i) - y_i)^2"),
    "Each line is one point among the contours of $J$. **Least squares** is the point at the bottom.",
]
EXPLANATIONS = {
    "hand": LINE,
    "descent": [
        "For *how much*, $h = \\theta \\cdot x$ and the cost is the squared error. For *what kind*, "
        "$h = \\sigma(\\theta \\cdot x)$ and the cost is the cross-entropy. One **update** serves both:",
        layout.formula(
            r"\theta \leftarrow \theta - \alpha \nabla J, \qquad \nabla J = \frac1n \sum_i (h(x_i) - y_i)\, x_i"
        ),
        "Stochastic and mini-batch steps take that mean over one row or a few. Momentum adds $\\beta$ times the last "
        "step. With $L$ the largest curvature of the bowl, steps grow instead of shrinking once",
        layout.formula(r"\alpha > 2 (1 + \beta) / L"),
    ],
    "predict": [
        "A learner turns a training set into a function $h$, which answers for cases that no report lists. "
        "$R^2$ is the share of the variance that it accounts for:",
        layout.formula(r"R^2 = 1 - \frac{\sum_i (y_i - h(x_i))^2}{\sum_i (y_i - \bar y)^2}"),
    ],
    "errors": [
        layout.formula(
            r"\text{RMSE} = \sqrt{\tfrac1n \textstyle\sum_i e_i^2}, \quad \text{MAE} = \tfrac1n \textstyle\sum_i |e_i|"
        ),
        "Both are in the target's unit. RMSE is never below MAE, and equals it only if all errors have one size.",
    ],
    "curves": [
        "A polynomial is a line in the powers of $x$. To tame it, minimise the error together with a **penalty**:",
        layout.formula(r"R(w) = \frac1n \sum_i (y_i - h(x_i))^2 + C(w)"),
        layout.formula(r"C_\text{ridge} = \lambda \sum_j w_j^2, \qquad C_\text{lasso} = \lambda \sum_j |w_j|"),
        "**Leave one out** predicts each row from a fit to all the others.",
    ],
    "logistic": [
        layout.formula(r"p(y = 1 \mid x) = \frac{1}{1 + e^{-(\theta_0 + \theta_1 x)}}"),
        "The lecture calls this a mixed model: it regresses a number, and a cut makes a class of it. The best "
        "least-squares fit to 0s and 1s is also $p(y = 1 \\mid x)$, which the cubic approaches, though nothing holds "
        "it between 0 and 1.",
    ],
    "structures": [
        "Learning is choosing a structure and fitting its numbers. A **tree** is constant between its cuts, a "
        "**network** adds up soft steps, and a **line** has one slope. The test rows judge all three."
    ],
}

view, explanation = layout.heading("Regression", {key: entry[0] for key, entry in VIEWS.items()})
layout.explain(explanation, *EXPLANATIONS[view])
_, require, show = VIEWS[view]
show(current_dataset("mtcars", require))
