"""Principal components: the directions in which the rows vary most."""

from components import layout
from components.datasets import current_dataset
from components.pca_views import ideas, reading
from ml.data import Dataset
from ml.projection.turning import require_two_numbers

# Each view's button, its example, what it needs of a table, and what draws it.
VIEWS = {
    "biplot": ("Biplot", reading.EXAMPLE, Dataset.require_features, reading.show_biplot),
    "axis": ("Axis", "iris", require_two_numbers, ideas.show_axis),
    "loadings": ("Loadings", reading.EXAMPLE, Dataset.require_features, reading.show_loadings),
    "rebuild": ("Rebuild", "digits", Dataset.require_features, ideas.show_rebuilt),
    "clusters": ("Clusters", reading.EXAMPLE, Dataset.require_features, reading.show_clusters),
    "keep": ("Keep k", "digits", Dataset.require_outcome, ideas.show_keeping),
}
MORE = {
    "biplot": "A row's **scores** are its coordinates on the components. Each arrow is a column's loadings times the "
    "components' standard deviations; all are stretched alike to fill the picture.",
    "axis": "By Pythagoras, the variance kept and the squared ties add up to a constant. So the widest axis is also "
    "the one that rebuilds the points best.",
    "loadings": "A **loading** is a column's weight in a component, and its square is the column's **contribution**. "
    "An arrow that reaches the circle is a column that these two components describe fully.",
    "rebuild": r"From $k$ scores, a row is rebuilt as $\hat x = \bar x + \sum_{j \le k} z_j w_j$. No other $k$ "
    "directions leave a smaller squared error.",
    "clusters": "Clustering the first few scores leaves out the small components, which are often noise. With every "
    "component, the tree is that of the rescaled table.",
    "keep": "**Selection** keeps the k columns with the largest F statistic, which uses the target. **Extraction** "
    "keeps k mixtures of all the columns, and never sees the target. The time is the model's alone.",
}

view, explanation = layout.heading("Principal components", {key: entry[0] for key, entry in VIEWS.items()})
_, example, require, show = VIEWS[view]
layout.explain(
    explanation,
    "The first component is the direction along which the rows vary most. Each later one is the widest at right angles "
    "to those before. They are the eigenvectors of the covariance matrix $S$:",
    layout.formula(r"w_1 = \arg\max_{\lVert w \rVert = 1} \operatorname{Var}(X w), \qquad S w_j = \lambda_j w_j"),
    MORE[view],
    "PCA keeps variance, which need not be what separates the classes. A component's sign is arbitrary: we make its "
    "largest loading positive.",
)
show(current_dataset(example, require, "repeat"))
