"""The choice of what colours the points: any column, or the clusters that k-means finds."""

import numpy as np

from components import stage
from components.clusters import choose_k, partitioned
from components.controls import control
from ml.clustering.partitions import MOST_CLUSTERS, starts_setting
from ml.data import Dataset, Kind
from ml.exploration.groups import grouping_columns
from ml.projection.colouring import Colouring, by_cluster, by_column
from ml.settings import Choice, named

_CLUSTERS = "(k-means)"


def choose_colour(data: Dataset) -> str | int:
    """A column's name, "" for none, or a number of clusters."""
    amounts = [name for name, kind in data.kinds.items() if kind is not Kind.CATEGORY]
    options = {"": "Nothing", _CLUSTERS: "K-means clusters"} | named(grouping_columns(data) + amounts)
    with stage.sidebar():
        choice = control(Choice("colour", "Colour by", data.target if data.target in options else "", options))
    return choose_k(MOST_CLUSTERS, len(data.classes) or 3) if choice == _CLUSTERS else str(choice)


def colouring(data: Dataset, choice: str | int, rescaling: str, rows: np.ndarray) -> tuple[Colouring, list[str]]:
    """The colours of these rows, and notes on them."""
    if isinstance(choice, str):
        return by_column(data, choice, rows), []
    [partition] = partitioned(data, rescaling, range(choice, choice + 1), starts_setting(data).default).by_k.values()
    return by_cluster(partition.labels, rows), ["The clusters were found in the table's columns, not on this picture."]
