"""Ward's linkage beside SciPy's, each linkage at its limit of rows, k-means beside scikit-learn's, and PCA.

python -m benchmarks.clustering
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import silhouette_score

from benchmarks.timing import measure
from ml.clustering import hierarchy
from ml.clustering.partitions import ROWS_SCORED, partition_table
from ml.data import Dataset
from ml.data.dataset import sample_rows
from ml.progress import finish
from ml.projection.table import table_components

LIMITS = [
    (50_000, "euclidean", "ward"),
    (50_000, "euclidean", "centroid"),
    (50_000, "euclidean", "single"),
    (10_000, "manhattan", "average"),
    (2_000, "euclidean", "diana"),
]
STARTS = 20


def normal(rows: int, columns: int = 10) -> np.ndarray:
    return np.random.default_rng(rows).normal(size=(rows, columns))


def tree(rows: int, distance: str, method: str, theirs: bool = False) -> Callable[[], np.ndarray]:
    X = normal(rows)
    return lambda: linkage(X, method, distance)[:, 2] if theirs else hierarchy(X, distance, method).heights


def sweep(spread: float, theirs: bool) -> Callable[[], list[float]]:
    """The inertia for k = 2 to 10, with a silhouette of the same rows for each."""
    X, scored = (
        make_blobs(20_000, 10, centers=5, cluster_std=spread, random_state=1)[0],
        sample_rows(20_000, ROWS_SCORED),
    )
    data = Dataset.of(pd.DataFrame(X), roles={})

    def plain_loop() -> list[float]:
        fits = [KMeans(k, n_init=STARTS, random_state=0).fit(X) for k in range(2, 11)]
        for fit in fits:
            silhouette_score(X[scored], fit.labels_[scored])
        return [fit.inertia_ for fit in fits]

    def ours() -> list[float]:
        return [found.inertia for found in finish(partition_table(data, "none", range(2, 11), STARTS)).by_k.values()]

    return plain_loop if theirs else ours


def components(rows: int, columns: int) -> Callable[[], int]:
    data = Dataset.of(pd.DataFrame(normal(rows, columns)), roles={})
    return lambda: table_components(data).kept


if __name__ == "__main__":
    theirs, ours = (measure(tree, 20_000, "euclidean", "ward", is_theirs) for is_theirs in (True, False))
    np.testing.assert_allclose(ours.result, theirs.result)
    print(f"Ward, 20,000 x 10: SciPy {theirs}; ours {ours}; {theirs.seconds / ours.seconds:.1f}x")
    for rows, distance, method in LIMITS:
        print(f"{method}, {distance}, {rows:,} x 10: {measure(tree, rows, distance, method)}")
    for name, spread in {"clear": 2.0, "overlapping": 8.0}.items():
        theirs, ours = (measure(sweep, spread, is_theirs) for is_theirs in (True, False))
        worst = np.max(np.divide(ours.result, theirs.result)) - 1
        print(
            f"k-means sweep, {name} clusters: scikit-learn {theirs}; ours {ours}; "
            f"{theirs.seconds / ours.seconds:.1f}x; inertia at worst {worst:+.2%}"
        )
    for rows, columns in [(1_000_000, 20), (100, 20_000)]:
        print(f"PCA, {rows:,} x {columns:,}: {measure(components, rows, columns)}")
