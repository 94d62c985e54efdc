"""Scripts that reproduce a dendrogram, a k-means partition and principal components."""

from typing import Any

import numpy as np
import pandas as pd

from ..clustering import DISTANCES, LINKAGES
from ..clustering.hierarchical import most_rows
from ..data import Dataset, Kind, Role, feature_matrix
from ..data.dataset import sample_rows
from ..data.matrix import MAD_TO_SD
from .script import Cell, Script, free_name, reading
from .source import Source, literal

_MOST_ROWS_FOR_SCIPY = 10_000  # it holds every distance in memory
_RESCALE = {
    "z": "numbers = (numbers - numbers.mean()) / numbers.std()  # dividing by n - 1, as R does",
    "zero-one": "numbers = (numbers - numbers.min()) / (numbers.max() - numbers.min())",
    "median-mad": f"numbers = numbers - numbers.median()\nnumbers = numbers / ({MAD_TO_SD} * numbers.abs().median())",
    "log": "numbers = np.log(numbers)",
}
_INDICATORS = """
for name, labels in LABELS.items():  # a 0/1 column for each common label, and one for the rest
    for label in labels:
        X[f"{name} = {label}"] = table[name].eq(label).astype(float)
    if not (is_common := table[name].isin(labels)).all():
        X[f"{name} = (other or missing)"] = (~is_common).astype(float)
"""
_CANBERRA = """
# As in R, terms of 0 / 0 are left out, and the sum is scaled up to make good the loss.
zeros = (rows == 0).astype(float)
distances *= rows.shape[1] / np.maximum(rows.shape[1] - squareform(zeros @ zeros.T, checks=False), 1)
"""
_CUT = """
# Undo the last K - 1 merges. Cutting at a height can miss K, if heights tie or go down.
in_order = tree.copy()
in_order[:, 2] = np.arange(len(tree))
clusters = pd.factorize(fcluster(in_order, K, "maxclust"))[0] + 1
heights = tree[:, 2]
"""
_COMPONENTS = """
pca = PCA(svd_solver="full").fit(X)  # it centres the columns, and makes each largest loading positive
names = [f"PC{number}" for number in range(1, pca.n_components_ + 1)]
variances = pd.DataFrame({"variance": pca.explained_variance_, "share": pca.explained_variance_ratio_}, names)
loadings = pd.DataFrame(pca.components_.T, X.columns, names)
scores = pd.DataFrame(pca.transform(X), columns=names)
print(variances.head(10), loadings.iloc[:, :5], scores.iloc[:, :5], sep="\\n\\n")
"""
_SIZES = 'print(pd.Series(clusters, name="cluster").value_counts().sort_index())'


def hierarchical_script(data: Dataset, rescaling: str, distance: str, linkage: str, k: int, seed: int = 0) -> Script:
    """It leaves `heights` and `clusters`. Of a table too long for one tree, it clusters the sample that the app did."""
    source, sample = Source(), sample_rows(len(data), most_rows(distance, linkage), seed)
    marked = free_name("in the tree", data.roles)
    extras = {marked: 1 * np.isin(np.arange(len(data)), sample)} if len(sample) < len(data) else {}
    table, cells = _matrix(data, rescaling, extras, source)
    lines = [f"K = {k}", "rows = X.to_numpy()"]
    if extras:
        lines[1] += f"[table[{literal(marked)}] == 1]  # a random sample, since the table is too long"

    if linkage == "diana":
        source.need("ml_lectern.ml.clustering", "hierarchy")
        lines += [f'tree = hierarchy(rows, "{distance}", "diana")', "heights, clusters = tree.heights, tree.cut(K)"]
    else:
        source.need("scipy.cluster.hierarchy", "fcluster")
        lines += [*_tree(distance, linkage, len(sample), source), _CUT]
    lines += ['print("The last merges are at", heights[-5:])', _SIZES]
    cells.append((f"{LINKAGES[linkage].name} linkage, {DISTANCES[distance].name} distance", "\n".join(lines)))
    return Script("hierarchical", "Hierarchical clustering.", source.imports(), cells, table)


def kmeans_script(data: Dataset, rescaling: str, labels: np.ndarray, starts: int, seed: int = 0) -> Script:
    """`labels` are the app's clusters, from 1. It leaves `clusters` and `kmeans`, and a `search` of its own."""
    source, column = Source(), free_name("cluster", data.roles)
    source.need("sklearn.cluster", "KMeans")
    table, cells = _matrix(data, rescaling, {column: labels}, source)
    search = [
        f"K = {labels.max()}",
        f"search = KMeans(K, n_init={starts}, random_state={seed}).fit(X)",
        'print("Least inertia from new starts:", search.inertia_)',
    ]
    same = [
        "# scikit-learn draws other starts than the app, and may end in another local optimum.",
        "# From the centres of the app's best run, it must stay with the app's clusters.",
        f"centres = X.groupby(table[{literal(column)}]).mean()",
        "kmeans = KMeans(K, init=centres.to_numpy(), n_init=1).fit(X)",
        "clusters = kmeans.labels_ + 1",
        'print("Inertia of the app\'s clusters:", kmeans.inertia_)',
        _SIZES,
    ]
    cells += [("K-means: the best of many starts", "\n".join(search)), ("The app's own best run", "\n".join(same))]
    return Script("k_means", "K-means clustering.", source.imports(), cells, table)


def pca_script(data: Dataset, rescaling: str) -> Script:
    """It leaves `variances`, `loadings` and `scores`."""
    source = Source()
    source.need("sklearn.decomposition", "PCA")
    table, cells = _matrix(data, rescaling, {}, source)
    return Script("components", "Principal components.", source.imports(), [*cells, ("PCA", _COMPONENTS)], table)


def _matrix(data: Dataset, rescaling: str, extras: dict[str, Any], source: Source) -> tuple[pd.DataFrame, list[Cell]]:
    """The table to ship, and code that turns it into `X` as `feature_matrix` does."""
    columns, index = set(feature_matrix(data, rescaling).columns), data.frame.index
    labels = {
        name: [label for label in data.frame[name].cat.categories if f"{name} = {label}" in columns]
        for name in data.features
        if data.kinds[name] is Kind.CATEGORY
    }
    identifiers = [name for name, role in data.roles.items() if role is Role.IDENTIFIER]
    numbers = pd.Series(index + 1, index, name=free_name("row", data.roles))
    table = pd.concat([numbers, data.frame[identifiers], data.X, pd.DataFrame(extras, index)], axis=1)

    constant = [name for name in data.features if name not in columns and name not in labels]
    lines = [f"numbers = table.drop(columns={source.of([numbers.name, *identifiers, *labels, *extras])}).astype(float)"]
    if constant:
        lines.append(f"numbers = numbers.drop(columns={source.of(constant)})  # constant or empty")
    if data.X.drop(columns=list(labels)).isna().any(axis=None):
        lines.append("numbers = numbers.fillna(numbers.median())")
    lines += [_RESCALE[rescaling]] if rescaling in _RESCALE else []
    lines.append("X = numbers.copy()")
    if labels:
        lines += [f"\nLABELS = {source.of(labels, taken=9)}", _INDICATORS.strip()]
    return table, [("The cleaned table", reading(table, source)), ("The features as numbers", "\n".join(lines))]


def _tree(distance: str, linkage: str, rows: int, source: Source) -> list[str]:
    method = "weighted" if linkage == "mcquitty" else linkage
    if rows > _MOST_ROWS_FOR_SCIPY:
        source.need("fastcluster", "linkage_vector")
        return [f'tree = linkage_vector(rows - rows.mean(axis=0), "{method}")  # SciPy would run out of memory']
    source.need("scipy.cluster.hierarchy", "linkage")
    source.need("scipy.spatial.distance", "pdist", *["squareform"] * (distance == "canberra"))
    if distance == "spearman":
        source.need("scipy.stats", "rankdata")
    prepared = {"binary": "rows != 0", "spearman": "rankdata(rows, axis=1)"}.get(distance, "rows")
    return [
        f'distances = pdist({prepared}, "{DISTANCES[distance].metric}")',
        *[_CANBERRA.strip()] * (distance == "canberra"),
        f'tree = linkage(distances, "{method}")',
    ]
