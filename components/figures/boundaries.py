"""A classifier's regions, with the rows on top."""

from typing import Any

from components.figures.regions import regions
from components.figures.style import (
    INK,
    MUTED,
    PAPER,
    Figure,
    Trace,
    figure,
    marker,
    marker_size,
    plane_axes,
    points,
    points_at,
)
from ml.boundaries import Study


def boundary(study: Study, name: str) -> Figure:
    size, wrong = marker_size(len(study.points)), study.predicted != study.labels
    ink = 1.5 if study.is_test.sum() + wrong.sum() <= 200 else 0.7  # or a crowd of outlines would hide the colours
    outline, ring = {"color": INK, "width": ink}, {"symbol": "circle-open", "color": INK, "line": {"width": ink}}
    traces = [
        *_rows(study, False, size, {}),
        *_rows(study, True, size + 1.5, outline),
        points([None], [None], {"color": MUTED, "line": outline}, "test row"),
        points_at(study.points[wrong], ring | {"size": 2 * size + 3}, "mistake", hoverinfo="skip"),
    ]
    description = (
        f"Decision regions of {name} over {study.plane.x_name} and {study.plane.y_name}, "
        f"with {len(study.points)} rows, of which {wrong.sum()} are classified wrongly."
    )
    return figure(traces, description, images=[regions(study.surface, study.plane)], **plane_axes(study.plane))


def thumbnail(study: Study, name: str) -> Figure:
    """The regions and the test rows, small enough for a gallery."""
    title = f"{name}: {study.test.metrics['accuracy']:.0%}"
    return figure(
        [
            trace | {"x": trace["x"][:150], "y": trace["y"][:150]}
            for trace in _rows(study, True, 5.5, {"color": PAPER, "width": 0.5})
        ],
        f"Decision regions and test accuracy of {title}.",
        title,
        images=[regions(study.surface, study.plane, 200)],
        margin={"l": 2, "r": 2, "t": 28, "b": 2},
        **plane_axes(study.plane, visible=False),
    )


def _rows(study: Study, is_test: bool, size: float, outline: dict[str, Any]) -> list[Trace]:
    return [
        points_at(
            study.points[(study.labels == label) & (study.is_test == is_test)],
            marker(label, size, line=outline),
            None if is_test else name,
            legendgroup=str(label),
            hovertemplate=f"{'test' if is_test else 'training'} row<br>%{{x:.7~g}}, %{{y:.7~g}}<extra></extra>",
        )
        for label, name in enumerate(study.classes)
    ]
