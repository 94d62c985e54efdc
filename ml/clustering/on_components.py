"""Hierarchical clustering on principal components."""

from dataclasses import replace

from ..data import Dataset
from ..glimpse import changed
from ..plane import Plane
from ..progress import Work
from ..projection.table import TableComponents, all_scores
from .layout import Map
from .table import Clustered, cluster_table


def cluster_components(
    data: Dataset, rescaling: str, found: TableComponents, used: int, seed: int = 0
) -> Work[Clustered]:
    """Ward's tree of the scores on the first `used` components, with the plane of the first two as its map."""
    scores = all_scores(data, rescaling, found.loadings[:, : max(used, 2)])
    leading, (across, up, *_) = scores.to_numpy()[:, :2], found.names

    def mapped(clustered: Clustered) -> Clustered:
        rows = clustered.map.rows
        plane = Plane.around(1.08 * leading[rows], across, up)
        return replace(clustered, map=Map(rows, leading[rows], data.row_names(rows), plane))

    work = cluster_table(Dataset.of(scores.iloc[:, :used], roles={}), "none", "euclidean", "ward", seed)
    return (yield from changed(work, mapped))
