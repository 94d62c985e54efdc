"""Why a vote helps only when errors differ."""

import numpy as np

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures import ensembles
from components.jobs import run
from ml.ensembles import majority_accuracy, sample_votes
from ml.settings import Choice, Number, scale
from ml.wording import count

SIZES = np.arange(1, 202, 2)
VOTERS = Choice("voters", "Voters", 101, {int(size): str(size) for size in SIZES}, ordered=True)
ACCURACY = Number("accuracy", "Accuracy of each", 0.6, 0.3, 0.9, 0.01, help="Below 0.5, a vote makes things worse.")
CORRELATION = scale(
    "correlation",
    "Correlation of their errors",
    0.0,
    (0.0, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0),
    help="At 0 they err independently. At 1 they are copies of one voter.",
)
EXPLANATION = (
    "An ensemble is a weighted sum of weak learners, each only a little better than guessing:",
    layout.formula(r"f(x) = a_0 + \sum_{k=1}^K a_k f_k(x)"),
    "With equal weights it is a vote. If each voter is right with probability $p$, independently, the majority is "
    "right with probability",
    layout.formula(r"\sum_{j > K/2} \binom{K}{j} p^j (1 - p)^{K - j}"),
    "Correlated voters find the same cases hard. Here each case's $p$ is drawn from the beta distribution that gives "
    "the chosen correlation. Bagging, forests and boosting are three ways to make errors differ.",
)


def show() -> None:
    with stage.sidebar():
        voters, accuracy, correlation = control(VOTERS), control(ACCURACY), control(CORRELATION)
    curves = {
        name: run(majority_accuracy, SIZES, accuracy, value, pace="inline")
        for name, value in {"independent": 0.0, "these": correlation, "identical": 1.0}.items()
    }
    together = curves["these"][voters // 2]
    layout.lead(
        f"The majority of {count(voters, 'voter')}, each right {accuracy:.0%} of the time, is right {together:.1%} of "
        "the time.",
        "Raise the correlation: their mistakes line up, and the gain goes.",
    )
    chart(ensembles.voting(sample_votes(voters, 40, accuracy, correlation, seed()), SIZES, curves), "voting")
    layout.footnotes(None, ["The votes on the left are simulated; the curves are exact. No data set is used here."])
