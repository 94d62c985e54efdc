"""Hierarchical clustering: one tree holds every number of clusters."""

from functools import partial

import numpy as np
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.clusters import build_k_setting, carry_k, choose_k, say_first_look, show_profiles
from components.controls import control, read, seed, write
from components.datasets import current_dataset
from components.figures import clusters, dendrograms
from components.jobs import live, pace_for, run
from components.take_away import show_code
from components.text import score
from ml.clustering import DISTANCE, DISTANCES, LINKAGES, linkages_for, quality
from ml.clustering.comparison import OBSTACLE, Comparison, compare_linkages
from ml.clustering.layout import crown
from ml.clustering.table import Clustered, assignments, cluster_table, heat_map
from ml.data import RESCALING
from ml.data.export import with_identifiers
from ml.export.unsupervised import hierarchical_script
from ml.settings import Choice, Number, Switch
from ml.wording import count

VIEWS = {"tree": "Tree", "steps": "Steps", "linkages": "Linkages", "divisive": "Divisive", "heat-map": "Heat map"}
CUT_BY = Choice("cut", "Cut by", "k", {"k": "Cut by k", "height": "Cut by height"})


def choose_linkage(choices: list[str]) -> str:
    help = "How the distance between clusters follows from that between rows. Ward, centroid and median need Euclidean."
    default = "ward" if "ward" in choices else "average"
    with stage.sidebar():
        return control(Choice("linkage", "Linkage", default, {key: LINKAGES[key].name for key in choices}, help=help))


def height_setting(result: Clustered) -> Number[float]:
    """From the lowest cut that leaves few enough clusters to just above the root. Its default gives the URL's k."""
    tree = result.tree
    step = 10.0 ** np.floor(np.log10(tree.heights.max() / 100))
    k = read(build_k_setting(result.most_clusters, min_k=1))
    low, default, high = (
        float(f"{np.ceil(tree.height_for(size) / step) * step:.6g}") for size in (result.most_clusters, k, 1)
    )
    if tree.clusters_at(default) != k:  # no round height lies between these two merges
        default = tree.height_for(k)
    return Number("height", "Height", default, min(low, default), high, float(step))


def choose_cut(result: Clustered) -> tuple[int, float]:
    with stage.sidebar():
        if result.most_clusters > 1 and control(CUT_BY, buttons=True) == "height":
            height = control(height_setting(result))
            k = result.tree.clusters_at(height)
            if "height" in st.query_params:
                carry_k(k)
            return k, height
    k = choose_k(result.most_clusters, least=1)
    return k, result.tree.height_for(k)


def cut_at_click(result: Clustered, click: dict[str, float]) -> None:
    if result.most_clusters > 1:
        setting = height_setting(result)
        write(CUT_BY, "height")
        write(setting, float(np.clip(round(click["y"] / setting.step) * setting.step, setting.low, setting.high)))


def show_tree(result: Clustered, growing: bool) -> None:
    k, height = choose_cut(result)
    labels = result.labels(k)
    agreement = run(quality.agreement, data, labels, pace="inline")
    layout.lead(
        f"Cutting the tree at the dashed line leaves {count(k, 'cluster')}.",
        "Click the tree to cut it elsewhere.",
        data,
    )
    left, right = st.columns([3, 2])
    with left:
        figure = dendrograms.dendrogram(result.tree, k, height, partial(leaf_names, result))
        chart(figure, "tree", on_click=partial(cut_at_click, result))
    with right:
        chart(clusters.cluster_map(result.map, labels[result.map.rows]), "map")
    measures = {"Silhouette": result.silhouette(k), "Cophenetic correlation": result.cophenetic_correlation}
    measures |= {} if np.isnan(agreement) else {f"Agreement with {data.target} (ARI)": agreement}
    layout.measures({name: score(value) for name, value in measures.items()})
    layout.footnotes(data, result.notes)
    if growing:
        return

    show_profiles(data, labels)
    layout.download(
        "Download each row's cluster", lambda: with_identifiers(data, assignments(data, result, k)), "clusters"
    )
    show_code(hierarchical_script, data, rescaling, distance, shown[0], k, seed())


def show_steps(result: Clustered, divisive: bool) -> None:
    what = "the widest cluster splits in two" if divisive else "the two nearest clusters merge"
    layout.lead(f"At each step {what}; the smaller part is ringed.", "Guess the next step, then press ›.", data)
    figure = dendrograms.merges(
        result.tree, result.map, result.leaf[result.map.rows], partial(leaf_names, result), divisive
    )
    chart(figure, "steps", height=0.95, step="step", start=1, frames_per_second=max(1.2, len(figure["frames"]) / 12))
    layout.footnotes(data, result.notes)


def show_heat_map(result: Clustered) -> None:
    (k, _), tree = choose_cut(result), result.tree
    heat = run(
        heat_map, data, rescaling, result.sample[tree.order], crown(tree).tip_sizes, pace=pace_for(cells, 50_000)
    )
    layout.lead(
        "Rows in one branch have like colours, which shows what makes each cluster.", "Try it with no rescaling.", data
    )
    centred, unit = rescaling in ("z", "median-mad"), "Value" if rescaling == "none" else RESCALING.options[rescaling]
    chart(dendrograms.heat_map(tree, k, heat, partial(leaf_names, result), centred, unit), "heat-map", height=1.08)
    layout.footnotes(data, result.notes + heat.notes)


def show_linkages() -> None:
    with stage.sidebar():
        obstacle = control(OBSTACLE)
    comparison = compared(linkages_for(distance), obstacle)
    k = choose_k(min(10, comparison.most_clusters), least=1)
    with stage.sidebar():
        as_trees = control(Switch("trees", "Show the trees", False))
    measure = f" ARI is the agreement with {data.target}." if len(data.classes) > 1 and not as_trees else ""
    layout.lead(
        f"The same rows and distances give different clusters.{measure}",
        "Add a bridge, and watch single linkage.",
        data,
    )
    chart((dendrograms.linkage_trees if as_trees else dendrograms.linkage_maps)(comparison, k), "linkages", height=1.05)
    plane = comparison.map.plane
    layout.footnotes(data, [*([] if as_trees else [f"Across: {plane.x_name}. Up: {plane.y_name}."]), *comparison.notes])


def show_divisive(linkage: str) -> None:
    comparison = compared([linkage, "diana"])
    layout.lead(
        "Splitting from the top is not merging in reverse.", "Step through k, and find where they first disagree.", data
    )
    most = min(10, comparison.most_clusters)
    chart(
        dendrograms.two_directions(comparison, most),
        "divisive",
        height=0.95,
        step="step",
        keep_step=True,
        start=min(2, most - 1),
        frames_per_second=1,
    )
    layout.footnotes(data, comparison.notes)


def compared(linkages: list[str], obstacle: str = "nothing") -> Comparison:
    return run(compare_linkages, data, rescaling, distance, linkages, obstacle, seed(), doing="Clustering")


def leaf_names(result: Clustered, leaves: np.ndarray) -> list[str]:
    return data.row_names(result.sample[leaves])


view, explanation = layout.heading("Hierarchical clustering", VIEWS)
data = current_dataset("iris" if view in ("linkages", "divisive") else "students")
cells = len(data) * len(data.features)
with stage.sidebar():
    rescaling, distance = control(RESCALING), control(DISTANCE)
choices = [key for key in linkages_for(distance) if (key, view) != ("diana", "divisive")]
shown = choices if view == "linkages" else [choose_linkage(choices), *["diana"] * (view == "divisive")]
layout.explain(
    explanation,
    f"**{DISTANCES[distance].name} distance** between rows:",
    layout.formula(f"d(x, y) = {DISTANCES[distance].formula}"),
    *(f"**{LINKAGES[key].name}.** {LINKAGES[key].idea}\n\n{layout.formula(LINKAGES[key].formula)}" for key in shown),
    "The **silhouette**, from −1 to 1, is high when rows are much nearer their own cluster than the next. The "
    "**cophenetic correlation** says how faithfully the tree's heights keep the distances. The **adjusted Rand index** "
    "(ARI) is 1 when the clusters are the known classes, and about 0 by chance. The clustering never sees them.",
)

if view == "linkages":
    show_linkages()
elif view == "divisive":
    show_divisive(shown[0])
else:
    pace = pace_for(len(data) * cells, 30_000, 10**8)
    with live(cluster_table, data, rescaling, distance, shown[0], seed(), pace=pace, doing="Clustering") as found:
        clustered, growing = found
        if growing:
            say_first_look(clustered)
        if view == "steps":
            show_steps(clustered, shown[0] == "diana")
        elif view == "tree":
            show_tree(clustered, growing)
        else:
            show_heat_map(clustered)
