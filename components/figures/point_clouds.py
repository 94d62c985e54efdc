"""Points in two or three dimensions, coloured by a column or by cluster. Only the 3-D ones need WebGL."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from components.figures import style
from components.figures.style import FAINT, INK, MUTED, PAPER, Figure, Trace, figure, literal, points
from ml.plane import padded_range
from ml.projection.colouring import Colouring


def rounded(values: np.ndarray, digits: int = 4) -> np.ndarray:
    """Short to send: as many digits of their range as a screen can show."""
    reach = float(np.nanmax(values) - np.nanmin(values)) if values.size else 0
    return np.round(values.astype(float), digits - int(np.ceil(np.log10(reach)))) if reach else values


def cloud(places: np.ndarray, colouring: Colouring, names: Sequence[str], size: float) -> list[Trace]:
    """A trace for each label, or one for an amount. Each point's `customdata` is its position in `places`."""
    places, hover = rounded(places), np.array([literal(name) for name in names], object)
    return [
        at(places[rows], marker, name)
        | {"opacity": 1 if len(places) <= 700 or places.shape[1] == 3 else 0.7}  # or the last class hides the others
        | {"customdata": rows, "hovertext": hover[rows], "hoverinfo": "text+name" if name else "text"}
        for name, rows, marker in _parts(colouring, size)
    ]


def at(places: np.ndarray, marker: dict[str, Any], name: str | None = None) -> Trace:
    """Markers at rows of two or three coordinates."""
    trace = style.points_at(places, marker, name)
    if places.shape[1] == 2:
        return trace
    symbol = marker.get("symbol") if marker.get("symbol") in ("square", "diamond") else "circle"  # it has no triangles
    solid = marker | {"symbol": symbol, "size": 0.5 * marker["size"]}
    return trace | {"type": "scatter3d", "z": places[:, 2], "marker": solid}


def scene(titles: Sequence[str], ranges: Sequence[tuple[float, float]], ticks: bool = True) -> dict[str, Any]:
    """The axes of a 3-D plot. The camera stays where the user has turned it."""
    looks = {"gridcolor": FAINT, "zeroline": False, "showspikes": False, "showticklabels": ticks, "nticks": 5}
    axes = {
        f"{letter}axis": looks | {"title": {"text": title}, "range": reach, "tickfont": {"size": 12}}
        for letter, title, reach in zip("xyz", style.escape_webgl_labels(titles, 30), ranges, strict=True)
    }
    return axes | {
        "aspectmode": "cube",
        "uirevision": "held",
        "camera": {"eye": {"x": 1.45, "y": -1.45, "z": 0.8}, "center": {"z": -0.15}},
    }


def embedding(
    places: np.ndarray, colouring: Colouring, names: Sequence[str], chosen: np.ndarray, method: str, size: float
) -> Figure:
    """One method's map. If some points are `chosen`, the others fade. Its legend is `key`."""
    traces = [
        trace | {"showlegend": False, "marker": trace["marker"] | {"showscale": False}}
        for trace in cloud(places, colouring, names, size)
    ]
    ranges = [padded_range(values) for values in places.T]
    titles = [f"{method} {number}" for number in range(1, len(ranges) + 1)]
    description = f"{method} map of {len(places):,} rows" + (
        f", coloured by {colouring.name}." if colouring.name else "."
    )
    if len(ranges) == 3:
        faded = [trace | {"opacity": 0.15} for trace in traces] if len(chosen) else traces
        marked = [at(places[chosen], {"color": INK, "size": size})] * bool(len(chosen))
        margin = {"l": 0, "r": 0, "t": 28, "b": 0}
        return figure(faded + marked, description, method, scene=scene(titles, ranges, False), margin=margin)
    for trace in traces if len(chosen) else ():
        trace["selectedpoints"] = np.flatnonzero(np.isin(trace["customdata"], chosen))
    x_axis, y_axis = (
        style.axis(title, range=reach, showgrid=False, showticklabels=False, mirror=True)
        for title, reach in zip(titles, ranges, strict=True)
    )
    margin = {"l": 24, "r": 4, "t": 30, "b": 26}
    return figure(
        traces, description, method, xaxis=x_axis, yaxis=y_axis, margin=margin, annotations=_tags(places, colouring)
    )


def key(colouring: Colouring) -> Figure:
    """A legend or colour bar on its own, for several maps to share."""
    bar = {"orientation": "h", "thickness": 12, "len": 0.7, "y": 1, "yanchor": "top", "ypad": 2}
    traces = []
    for name, _, marker in _parts(colouring, 11):
        if "colorbar" in marker:
            marker |= {"color": [marker["cmin"]], "colorbar": bar | {"title": marker["colorbar"]["title"]}}
        traces.append(points([None], [None], marker, name))
    legend = {"orientation": "h", "x": 0.5, "xanchor": "center", "y": 1, "yanchor": "top", "maxheight": 1}
    legend |= {"itemclick": False, "itemdoubleclick": False}
    hidden, margin = {"visible": False}, dict.fromkeys("lrtb", 0) | {"autoexpand": False}
    return figure(traces, f"The colours of {colouring.name}.", xaxis=hidden, yaxis=hidden, legend=legend, margin=margin)


def _parts(colouring: Colouring, size: float) -> list[tuple[str | None, np.ndarray, dict[str, Any]]]:
    """Each trace's name, points and marker."""
    values = colouring.values
    if colouring.labels:
        return [
            (label if len(colouring.labels) > 1 else None, rows, style.marker(n, size))
            for n, label in enumerate(colouring.labels)
            if len(rows := np.flatnonzero(values == n))
        ]
    known, missing = np.flatnonzero(~np.isnan(values)), np.flatnonzero(np.isnan(values))
    parts: list[tuple[str | None, np.ndarray, dict[str, Any]]] = []
    if len(missing):
        parts.append(("(missing)", missing, {"color": MUTED, "size": size, "symbol": "square"}))
    if len(known):
        bar = {"title": {"text": literal(colouring.name, 24), "side": "right"}, "thickness": 12}
        scale = {"colorscale": "Viridis", "cmin": values[known].min(), "cmax": values[known].max(), "colorbar": bar}
        parts.append((None, known, {"color": values[known], "size": size, **scale}))
    return parts


def _tags(places: np.ndarray, colouring: Colouring) -> list[dict[str, Any]]:
    """Very short labels, such as digits, written on their groups."""
    if not 1 < len(colouring.labels) <= 12 or max(map(len, colouring.labels)) > 2:
        return []
    return [
        dict(zip("xy", np.median(places[rows], axis=0).tolist(), strict=True))
        | {"text": f"<b>{literal(label)}</b>", "showarrow": False, "bgcolor": PAPER, "opacity": 0.75, "borderpad": 0}
        for label, rows, _ in _parts(colouring, 1)
    ]
