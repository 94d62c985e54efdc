"""UMAP and t-SNE beside PCA: maps that keep each row among its neighbours."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from components import layout, stage, workers
from components.chart import chart
from components.colouring import choose_colour, colouring
from components.controls import control, read, seed, write
from components.datasets import current_dataset
from components.figures import point_clouds, style
from components.first_look import first_look
from components.jobs import pace_for, run
from components.text import score
from ml.clustering.contrasts import lassoed
from ml.data import RESCALING
from ml.data.export import with_identifiers
from ml.projection import embeddings, lasso
from ml.projection.embeddings import METHODS, MIN_DIST, NEIGHBOURS, PERPLEXITY, Embedding, Space
from ml.projection.reconstruction import image_side
from ml.settings import Entries, Switch, scale
from ml.wording import count, shorten_distinct

VIEWS = {"all": "Side by side", "umap": "UMAP", "tsne": "t-SNE", "pca": "PCA"}
ROWS = (500, 1000, 2000, 5000, 10_000, 20_000, 50_000)
workers.always_finish(embeddings.compile_umap)


def choose_method(method: str) -> Callable[[Space, int], Embedding]:
    """Draw the method's controls, and return what computes it."""
    if method == "pca":
        return partial(run, embeddings.pca_embedding)
    if method == "tsne":
        with stage.sidebar():
            perplexity = control(PERPLEXITY)
        return lambda *args: run(embeddings.tsne_embedding, *args, perplexity, seed(), pace="long", doing="t-SNE")
    with stage.sidebar():
        neighbours = control(NEIGHBOURS)
    with stage.more() if view == "all" else stage.sidebar():
        min_dist = control(MIN_DIST)

    def umap(space: Space, dimensions: int) -> Embedding:
        run(embeddings.compile_umap, pace="long", doing="Preparing UMAP (a minute or two, the first time only)")
        graph = run(embeddings.neighbour_graph, space, neighbours, doing="Finding neighbours")
        return run(embeddings.umap_embedding, space, graph, dimensions, min_dist, seed(), pace="long", doing="UMAP")

    return umap


def lasso_setting(rows: np.ndarray) -> Entries:
    read_text = partial(lasso.from_text, rows=rows, table=data.digest)
    spell = partial(lasso.as_text, rows=rows, table=data.digest)
    return Entries("lasso", "Lasso", (), read_text, spell, "a lasso of these rows")


def show_contrast(space: Space, chosen: np.ndarray, most: int) -> None:
    """`chosen` holds rows of the table."""
    shown = space.rows[space.drawn]
    if not 0 < len(chosen) < len(shown):
        return
    apart = run(lassoed, data, shown, chosen, pace=pace_for(len(data) * len(data.features), 200_000))
    columns = apart.marking(1, most)
    heads = [f"Lassoed ({len(chosen):,})", f"The rest ({len(shown) - len(chosen):,})"]
    cells = [[apart.spell(apart.means[group, n], n) for group in (1, 0)] for n in columns]
    names = pd.Index(shorten_distinct((apart.columns[n] for n in columns), 24), name="Mean of")
    table = pd.DataFrame(cells, names, heads)
    layout.table(table.T.rename_axis(names.name) if view == "all" else table)


def start() -> style.Figure:
    places = run(embeddings.pca_embedding, space, 2).places[space.drawn]
    return point_clouds.embedding(places, colours, names, chosen, "PCA", size)


view, explanation = layout.heading("Embeddings", VIEWS)
layout.explain(
    explanation,
    "PCA can only flatten the rows. The other two place each row freely, so as to keep it among its neighbours. "
    "**t-SNE** turns distances into chances of being neighbours, $p$ in the table and $q$ on the map, and minimises",
    layout.formula(r"\sum_{i \ne j} p_{ij} \log \frac{p_{ij}}{q_{ij}}, \qquad q_{ij} \propto \frac{1}{1 + d_{ij}^2}"),
    "**UMAP** ties each row to its nearest neighbours with weights $w$, and minimises",
    layout.formula(
        r"-\sum_{i \ne j} w_{ij} \log q_{ij} + (1 - w_{ij}) \log (1 - q_{ij}), "
        r"\quad q_{ij} = \frac{1}{1 + a d_{ij}^{2b}}"
    ),
    "On such a map the axes, the sizes of islands and the gaps between them mean little. **Neighbours kept** is the "
    "share of a row's ten nearest that are also its ten nearest on the map. **Distances kept** is the rank correlation "
    "between distances in the table and on the map.",
)
data = current_dataset("digits")
colour = choose_colour(data)
methods = {method: choose_method(method) for method in METHODS if view in ("all", method)}
with stage.sidebar():
    dimensions = 3 if control(Switch("solid", "Three dimensions", False)) else 2
with stage.more():
    rescaling = control(replace(RESCALING, default="none" if image_side(data) else "z"))
    most = control(scale("rows", "Rows used, at most", 5000, ROWS[:5] if "tsne" in methods else ROWS))

space = run(embeddings.space_of, data, rescaling, most, seed(), doing="Preparing the rows")
rows = space.rows[space.drawn]
colours, notes = colouring(data, colour, rescaling, rows)
setting = lasso_setting(rows)
[chosen] = read(setting)[-1:] or [np.array([], int)]
if len(chosen):
    stage.sidebar().button("Clear the lasso", on_click=write, args=(setting, ()))
    look, try_this = f"The table shows what sets the {count(len(chosen), 'lassoed row')} apart.", "Draw another loop."
else:
    look, try_this = "Rows that are alike lie together.", "Draw a loop round a group to see what sets it apart."
layout.lead(look, try_this if dimensions == 2 else "Drag to turn it.", data)

places = st.columns(3) if view == "all" else st.columns([3, 2])
if len(colours.labels) != 1:
    with st.container() if view == "all" else places[1]:
        chart(point_clouds.key(colours), "key", height=0.1 if view == "all" else 0.2)
with st.container() if view == "all" else places[1]:
    show_contrast(space, rows[chosen], 5 if view == "all" else 10)
found, names = {}, data.row_names(rows)
size = style.marker_size(len(rows)) * (0.7 if view == "all" and len(rows) > 250 else 0.9)
for place, (method, compute) in zip(places, methods.items(), strict=False):
    with place:
        with (
            first_look(data, f"PCA's map, from which {METHODS[method]} starts", start)
            if view != "all"
            else nullcontext()
        ):
            found[method] = result = compute(space, dimensions)
        chart(
            point_clouds.embedding(result.places[space.drawn], colours, names, chosen, METHODS[method], size),
            f"{method}-{dimensions}",
            height=0.7 if view == "all" else 1,
            on_lasso=(lambda inside: write(setting, (inside,) * bool(inside))) if dimensions == 2 else None,
        )
        layout.measures(
            {"Neighbours kept": f"{result.neighbours_kept:.0%}", "Distances": score(result.distances_kept, 2)}
        )
    notes += result.notes
layout.footnotes(data, [*space.notes, *notes])
layout.download(
    "Download the coordinates",
    lambda: with_identifiers(data, embeddings.coordinates(data, space, found, rows[chosen])),
    "embedding",
)
