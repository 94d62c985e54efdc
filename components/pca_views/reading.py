"""Reading a table's components: the scree plot and biplot, the loadings, and clusters of the scores."""

from dataclasses import replace

import streamlit as st

from components import layout, stage
from components.cell_editor import show_cell_editor
from components.chart import chart
from components.clusters import choose_k, say_first_look, show_profiles
from components.colouring import choose_colour, colouring
from components.controls import control, seed
from components.datasets import table_of
from components.figures import clusters, dendrograms
from components.figures import principal_components as figures
from components.jobs import live, pace_for, run
from components.take_away import show_code
from components.text import score
from ml.clustering.on_components import cluster_components
from ml.clustering.table import Clustered, assignments
from ml.data import RESCALING, Dataset
from ml.data.editing import can_edit
from ml.data.export import with_identifiers
from ml.export.unsupervised import pca_script
from ml.projection.reconstruction import image_side
from ml.projection.table import TableComponents, all_scores, loadings_table, table_components, variance_table
from ml.settings import Choice, Number, Switch
from ml.wording import count

PART = Choice(
    "part", "Table of", "loadings", {name: name.capitalize() for name in ("loadings", "correlations", "contributions")}
)
EXAMPLE = "students"
_OFFERED = 20  # components in a menu
_ENOUGH = 0.8  # of the variance


def choose_rescaling(data: Dataset, default: str = "z") -> str:
    """Pixels share one unit, so they are best left as they are."""
    with stage.sidebar():
        return control(replace(RESCALING, default="none" if image_side(data) else default))


def components_of(data: Dataset, rescaling: str) -> TableComponents:
    rows, columns = len(data), len(data.features)
    pace = pace_for(rows * columns * min(rows, columns), 100_000, 10**9)
    return run(table_components, data, rescaling, seed(), pace=pace, doing="Finding the components")


def show_biplot(data: Dataset) -> None:
    rescaling, colour = choose_rescaling(data), choose_colour(data)
    key = st.query_params.get("dataset", EXAMPLE)
    with stage.sidebar():
        is_editing = can_edit(table_of(key)) and control(Switch("edit", "Edit the table", False))
    lead, (left, right) = st.container(), st.columns([1, 1] if is_editing else [1, 2.2])
    if is_editing:  # before the components are found, so that an edit which spoils them can be undone
        with left:
            show_cell_editor(key, table_of(key))
    found = components_of(data, rescaling)
    with stage.sidebar():
        is_solid = found.kept > 2 and control(Switch("solid", "Three dimensions", False))
    with stage.more():
        arrows = control(Switch("arrows", "Arrows for the columns", not image_side(data)))
    shown = _choose_components(found, 3 if is_solid else 2)
    colours, notes = colouring(data, colour, rescaling, found.rows)
    parts = " + ".join(f"{found.shares[n]:.1%}" for n in shown)
    try_this = "Drag to turn it." if is_solid else "A row far along an arrow is high in that column." * arrows
    with lead:
        layout.lead(f"This picture keeps {parts} of the variance.", try_this, data)
    if not is_editing:
        with left:
            chart(figures.scree(found, shown), "scree", height=1.05)
    with right:
        chart(figures.biplot(found, shown, colours, data.row_names(found.rows), arrows), "biplot", height=1.05)
    layout.footnotes(data, [*found.notes, *notes, *(_leading(found) if arrows else [])])
    _offer_results(data, rescaling, found)


def show_loadings(data: Dataset) -> None:
    rescaling = choose_rescaling(data)
    with stage.sidebar():
        part = control(PART)
    found = components_of(data, rescaling)
    shown = _choose_components(found, 2)
    leaders = [f"PC{n + 1} owes most to “{found.columns[found.leading_columns([n], 1)[0]]}”" for n in shown]
    layout.lead(
        f"{', and '.join(leaders)}.", "Long arrows that point the same way are columns that rise together.", data
    )
    left, right = st.columns([6, 5])
    with left:
        chart(figures.circle(found, shown), "circle")
    with right:
        chart(figures.loadings(found, shown, part), "loadings")
    layout.footnotes(data, [*found.notes, *_leading(found)])
    _offer_results(data, rescaling, found)


def show_clusters(data: Dataset) -> None:
    rescaling = choose_rescaling(data)
    found = components_of(data, rescaling)
    most = min(found.kept, 50)
    with stage.sidebar():
        used = control(Number("components", "Components", min(found.needed_for(_ENOUGH), most), 1, most, 1))
    pace = pace_for(len(data) ** 2 * len(data.features), 30_000, 10**8)
    with live(cluster_components, data, rescaling, found, used, seed(), pace=pace, doing="Clustering") as so_far:
        _show_clustered(data, found, used, *so_far)


def _show_clustered(data: Dataset, found: TableComponents, used: int, result: Clustered, growing: bool) -> None:
    if growing:
        say_first_look(result)
    k, tree = choose_k(result.most_clusters), result.tree
    labels, kept = result.labels(k), found.shares[:used].sum()
    look = (
        f"Ward's tree of {count(used, 'component')}, with {kept:.0%} of the variance, cut into {count(k, 'cluster')}."
    )
    layout.lead(look, "Use more components, or fewer.", data)
    left, right = st.columns(2)
    with left:
        chart(
            dendrograms.dendrogram(tree, k, tree.height_for(k), lambda leaves: data.row_names(result.sample[leaves])),
            "tree",
        )
    with right:
        chart(clusters.cluster_map(result.map, labels[result.map.rows]), "map")
    layout.measures({"Silhouette": score(result.silhouette(k))})
    layout.footnotes(data, [*found.notes, *result.notes])
    if growing:
        return
    show_profiles(data, labels)
    layout.download(
        "Download each row's cluster", lambda: with_identifiers(data, assignments(data, result, k)), "clusters"
    )


def _choose_components(found: TableComponents, axes: int) -> list[int]:
    options = {n: f"PC{n}" for n in range(1, min(found.kept, _OFFERED) + 1)}
    shown = []
    with stage.more():
        for name in ["across", "up", "deep"][:axes]:
            shown.append(control(Choice(name, f"Component {name}", min(options), dict(options))) - 1)
            del options[shown[-1] + 1]
    return shown


def _leading(found: TableComponents) -> list[str]:
    note = f"Shows the {figures.ARROWS} of {len(found.columns):,} columns that weigh most in these components."
    return [note] * (len(found.columns) > figures.ARROWS)


def _offer_results(data: Dataset, rescaling: str, found: TableComponents) -> None:
    first = f" (first {found.kept})" * (found.kept < len(found.variances))
    with st.container(horizontal=True):
        layout.download(
            f"Download the scores{first}",
            lambda: with_identifiers(data, all_scores(data, rescaling, found.loadings)),
            "pca-scores",
        )
        layout.download(f"Download the loadings{first}", lambda: loadings_table(found), "pca-loadings")
        layout.download("Download the variances", lambda: variance_table(found), "pca-variances")
    show_code(pca_script, data, rescaling)
