import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from driving.scripts import run_scripts
from driving.tables import clinic
from ml.clustering import DISTANCES, LINKAGES
from ml.clustering.partitions import partition_table
from ml.clustering.table import cluster_table
from ml.data import RESCALING, Dataset, load
from ml.export.unsupervised import hierarchical_script, kmeans_script, pca_script
from ml.progress import finish
from ml.projection.table import table_components


def messy():
    frame = clinic(80).assign(same=2.5, marker=lambda rows: rows["marker"].abs() + 0.1)
    return Dataset.of(frame.replace({"north": "=north", "south": "NA"}).rename(columns={"age": '+a "b"\nc'}))


def test_the_hierarchical_script_gives_the_same_tree_and_clusters(tmp_path):
    rng = np.random.default_rng(0)
    long = Dataset.of(pd.DataFrame(rng.normal(size=(10_050, 2)), columns=["a", "b"]))
    cases = [(load("students"), "z", "euclidean", linkage) for linkage in LINKAGES]
    cases += [(messy(), "z", distance, "average") for distance in DISTANCES.keys() - {"binary", "spearman"}]
    cases += [(load("mtcars"), "none", "binary", "complete"), (load("mtcars"), "z", "spearman", "average")]
    cases += [(messy(), rescaling, "euclidean", "ward") for rescaling in RESCALING.options]
    cases += [(load("iris"), "z", "euclidean", "ward"), (long, "z", "euclidean", "single")]
    cases += [(long, "z", "manhattan", "single")]
    scripts = [hierarchical_script(*case, 3) for case in cases]
    answers = run_scripts(scripts, ["heights", "clusters"], tmp_path)
    for case, (heights, clusters) in zip(cases, answers, strict=True):
        tree = finish(cluster_table(*case)).tree
        assert_allclose(heights, tree.heights, atol=1e-9, err_msg=str(case))
        assert_array_equal(clusters, tree.cut(3), err_msg=str(case))


def test_the_k_means_script_gives_the_same_clusters_and_inertia(tmp_path):
    tables = [load("iris"), messy(), load("khan")]
    partitions = [finish(partition_table(data, "z", range(3, 4), 20)).by_k[3] for data in tables]
    scripts = [kmeans_script(data, "z", found.labels, 20) for data, found in zip(tables, partitions, strict=True)]
    answers = run_scripts(scripts, ["clusters", "kmeans.inertia_", "search.inertia_"], tmp_path)
    for partition, (clusters, inertia, searched) in zip(partitions, answers, strict=True):
        assert_array_equal(clusters, partition.labels)
        assert inertia == pytest.approx(partition.inertia)
        assert searched == pytest.approx(partition.inertia, rel=0.03)


def test_the_pca_notebook_gives_the_same_components(tmp_path):
    cases = [(load("students"), "z"), (messy(), "zero-one"), (load("wine"), "none")]
    wanted = ["variances.variance", "loadings.to_numpy()[:, :2]", "scores.to_numpy()[:, :2]", "loadings.index"]
    answers = run_scripts([pca_script(*case) for case in cases], wanted, tmp_path, suffix=".ipynb")
    for case, (variances, loadings, scores, columns) in zip(cases, answers, strict=True):
        ours = table_components(*case)
        assert columns == ours.columns
        assert_allclose(variances[: len(ours.variances)], ours.variances, rtol=1e-7)
        assert_allclose(loadings, ours.loadings[:, :2], atol=1e-8)
        assert_allclose(scores, ours.scores[:, :2], atol=1e-7)
