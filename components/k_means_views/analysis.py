"""K-means on the whole table: choosing k, and the five phases of an analysis."""

import numpy as np
import pandas as pd
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.clusters import build_k_setting, carry_k, choose_k, partitioned, show_profiles
from components.controls import control, read, seed
from components.figures import clusters, distances
from components.figures import k_means as figures
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import pace_for, run
from components.take_away import show_code
from components.text import score
from ml.clustering import Partition, quality
from ml.clustering.contrasts import Contrasts, contrasts
from ml.clustering.nearness import spreads
from ml.clustering.partitions import MOST_CLUSTERS, MOST_SWEPT, Partitions, assignments, starts_setting
from ml.data import RESCALING, Dataset
from ml.data.export import with_identifiers
from ml.export.unsupervised import kmeans_script
from ml.settings import Choice
from ml.wording import amount, count, shorten_distinct

PHASE = Choice(
    "phase",
    "Phase",
    "interpret",
    {
        "data": "1 Data",
        "scale": "2 Scale",
        "cluster": "3 Cluster",
        "interpret": "4 Interpret",
        "conclude": "5 Conclude",
    },
)
_ROWS_FIRST = 2000
_HEIGHT = 0.88  # what the row of phases leaves
_WEAK = 0.25  # a silhouette below this is commonly read as no substantial structure


def choose_starts(data: Dataset) -> int:
    with stage.more():
        return control(starts_setting(data))


def show_sweep(data: Dataset, rescaling: str) -> None:
    starts = choose_starts(data)
    ks = range(1, MOST_SWEPT + 1)

    def quick() -> Figure:
        return figures.sweep(partitioned(data.sample(_ROWS_FIRST, seed()), rescaling, ks, 5))

    with first_look(data, f"5 starts on at most {_ROWS_FIRST:,} random rows", quick):
        found = partitioned(data, rescaling, ks, starts)
    layout.lead(
        f"Inertia falls as k rises, so look for its elbow. The silhouette peaks at k = {found.best_k}.",
        "Drag along the curves.",
        data,
    )
    k = read(build_k_setting(MOST_CLUSTERS, found.best_k, 1))
    position = chart(
        figures.sweep(found),
        "sweep",
        height=0.95,
        step="sweep",
        start=(k if k in found.by_k else found.best_k) - 1,
        frames_per_second=1,
        scrub=list(found.by_k),
    )
    if k in found.by_k or "sweep" in st.query_params:
        carry_k(position + 1)
    layout.footnotes(data, [f"Each k is the best of {count(starts, 'start')}.", *found.notes])


def show_phases(data: Dataset, rescaling: str) -> None:
    k, starts, phase = choose_k(), choose_starts(data), control(PHASE, buttons=True)
    if phase in ("data", "scale"):
        _show_columns(data, "none" if phase == "data" else rescaling)
        return
    found = partitioned(data, rescaling, range(k, k + 1), starts)
    [(k, partition)] = found.by_k.items()
    notes = list(found.notes)
    if phase == "cluster":
        _show_clusters(data, found, partition)
    else:
        apart = run(contrasts, data, partition.labels - 1, pace=pace_for(len(data) * len(data.features), 50_000))
        if phase == "interpret":
            notes += _show_means(data, apart)
        else:
            _show_conclusions(data, apart, found.silhouettes[k])

    agreement = run(quality.agreement, data, partition.labels, pace="inline")
    measures = {"Inertia": amount(partition.inertia), "Silhouette": score(found.silhouettes[k])}
    measures["Starts that reached it"] = f"{partition.reached} of {starts}"
    layout.measures(measures | ({} if np.isnan(agreement) else {f"ARI with {data.target}": score(agreement)}))
    if partition.reached == 1:
        notes.insert(0, "Only one start came this low, so a better result may exist. Raise “Starts” in More settings.")
    layout.footnotes(data, notes)
    show_profiles(data, partition.labels)
    layout.download(
        "Download each row's cluster", lambda: with_identifiers(data, assignments(data, partition)), "k-means"
    )
    show_code(kmeans_script, data, rescaling, partition.labels, starts, seed())


def _show_columns(data: Dataset, rescaling: str) -> None:
    found = run(spreads, data, rescaling, seed(), pace=pace_for(len(data) * len(data.features), 50_000))
    name, share = found.largest
    unused = f" “{data.target}” is kept out of the clustering." if data.target else ""
    if rescaling == "none":
        title, look = "As it is", f"{count(len(data), 'row')} and {count(len(data.features), 'feature')}.{unused}"
    else:
        title, look = RESCALING.options[rescaling], "Rescaling changes how much say each column has."
    layout.lead(f"{look} “{name}” makes {share:.1%} of the squared distances.", "", data)
    chart(distances.boxes({title: found}), "columns", height=_HEIGHT + 0.08)
    layout.footnotes(data, found.notes)


def _show_clusters(data: Dataset, found: Partitions, partition: Partition) -> None:
    explained = 1 - partition.inertia / found.total
    layout.lead(f"The clusters account for {explained:.0%} of the variance.", "Change k, or the rescaling.", data)
    chart(clusters.cluster_map(found.map, partition.labels[found.map.rows]), "map", height=_HEIGHT)


def _show_means(data: Dataset, apart: Contrasts) -> list[str]:
    telling = apart.columns[apart.telling(1)[0]]
    layout.lead(f"Means in the table's own units: the clusters differ most in “{telling}”.", "Name each one.", data)
    chart(figures.profiles(apart), "profiles", height=_HEIGHT)
    shown = figures.COLUMNS_PROFILED
    return [f"Shows the {shown} of {len(apart.columns):,} columns that differ most."] * (len(apart.columns) > shown)


def _show_conclusions(data: Dataset, apart: Contrasts, silhouette: float) -> None:
    verdict = "The groups overlap much, so treat them as a summary." if silhouette < _WEAK else ""
    layout.lead(f"What marks each cluster, beside the mean of all rows. {verdict}", "Test them under Stability.", data)

    names = shorten_distinct(apart.columns, 28)

    def mark(cluster: int, column: int) -> str:
        own, overall = (apart.spell(mean[column], column) for mean in (apart.means[cluster], apart.overall))
        arrow = {1: "▲", -1: "▼"}.get(int(np.sign(apart.gaps[cluster, column])), "")
        return f"{arrow} {names[column]} {own} (all: {overall})"

    rows = [
        [f"{size:,}", *(mark(cluster, column) for column in apart.marking(cluster, 2))]
        for cluster, size in enumerate(apart.sizes)
    ]
    heads = ["Rows", "Stands out most in", "And then in"][: len(rows[0])]
    layout.table(pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="Cluster"), heads))
    st.space("small")
