"""K-means: assign and move, until nothing changes."""

from components import layout, stage
from components.controls import control
from components.datasets import current_dataset
from components.k_means_views import algorithm, analysis, doubts
from ml.data import RESCALING

# Each view's button, its example, and what draws it.
VIEWS = {
    "steps": ("Steps", "blobs", algorithm.show_steps),
    "optima": ("Local optima", "iris", algorithm.show_optima),
    "choose-k": ("Choose k", "blobs", analysis.show_sweep),
    "phases": ("Five phases", "wine", analysis.show_phases),
    "limits": ("Limits", "iris", doubts.show_limits),
    "stability": ("Stability", "wine", doubts.show_stability),
}
MORE = {
    "optima": [
        "A run stops at the first clusters that no step can improve, so where it ends depends on where it starts. "
        "The remedy is many starts. **k-means++** draws each first centre with a chance that favours remote rows:",
        layout.formula(r"P(x) \propto \min_j \lVert x - \mu_j \rVert^2"),
    ],
    "choose-k": [
        "The **elbow** is the k after which another cluster gains little. The **silhouette** compares a row's mean "
        "distance to its own cluster, $a$, with that to the next nearest, $b$:",
        layout.formula(r"s = \frac{b - a}{\max(a, b)}"),
    ],
    "phases": [
        "An analysis has five phases: make a working table, put its columns on one scale, find clusters, interpret "
        "them, and conclude. The **adjusted Rand index** (ARI) is 1 when the clusters are the known classes and about "
        "0 by chance. The clustering never sees the classes."
    ],
    "limits": [
        "A **Gaussian mixture** gives each cluster its own size, spread and tilt:",
        layout.formula(r"p(x) = \sum_j \pi_j \, \mathcal N(x \mid \mu_j, \Sigma_j)"),
        "**DBSCAN** calls a row a core row if enough rows lie within a radius of it, and joins core rows that are "
        "that near. It follows any shape, but one radius must suit every cluster.",
    ],
    "stability": [
        "K-means finds k clusters in anything. So we cluster resamples of the rows, and match each cluster $A$ with "
        "the most similar one found, $B$:",
        layout.formula(r"J = \frac{|A \cap B|}{|A \cup B|}"),
        "We also cluster simulated tables of the same size and spread that have no clusters. If $m$ of $n$ reach the "
        "real silhouette, $p = (m + 1) / (n + 1)$. A skewed table, or one with outliers, can beat them too.",
    ],
}

view, explanation = layout.heading("K-means", {key: entry[0] for key, entry in VIEWS.items()})
_, example, show = VIEWS[view]
layout.explain(
    explanation,
    "K-means looks for the centres that make the **inertia** least:",
    layout.formula(r"W = \sum_i \lVert x_i - \mu_{c(i)} \rVert^2"),
    "It takes turns to **assign** each row to its nearest centre and to **move** each centre to the mean of its rows. "
    "Neither can raise the inertia, so it must settle.",
    *MORE.get(view, []),
)
data = current_dataset(example)
with stage.sidebar() if view in ("choose-k", "phases", "optima") else stage.more():
    rescaling = control(RESCALING)
show(data, rescaling)
