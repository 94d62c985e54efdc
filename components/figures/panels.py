"""Several plots in one figure, so that they play as one."""

from typing import Any

from components.figures.style import (
    Axis,
    Figure,
    Trace,
    figure,
    literal,
    on,
)

type Box = tuple[float, float, float, float]  # left, right, bottom, top, as shares of the figure
type Frames = list[dict[str, Any]]
LEFT, RIGHT, WHOLE = (0, 0.53, 0, 1), (0.62, 1, 0, 1), (0, 1, 0, 1)


class Grid:
    """Plots in rows, each with its own axes, numbered from 1. Pass `traces` and `**layout` on to `figure`."""

    def __init__(self, across: int = 1, down: int = 1, gap: tuple[float, float] = (0.07, 0.14)) -> None:
        self.across, self.down, self.gap = across, down, gap
        self.plots = 0
        self.traces: list[Trace] = []
        self.titles: list[dict[str, Any]] = []  # a frame that has notes of its own must repeat these
        self.layout: dict[str, Any] = {"annotations": self.titles}

    def add(self, cell: int, traces: list[Trace], x_axis: Axis, y_axis: Axis, title: str = "") -> int:
        """Fill a cell, counted from 0 along the rows. Returns the position of its first trace in the figure."""
        width, height = (1 + self.gap[0]) / self.across, (1 + self.gap[1]) / self.down
        left, top = width * (cell % self.across), 1 - height * (cell // self.across)
        box = left, min(1, left + width - self.gap[0]), max(0, top - height + self.gap[1]), top
        return self.place(box, traces, x_axis, y_axis, title)

    def place(self, box: Box, traces: list[Trace], x_axis: Axis, y_axis: Axis, title: str = "") -> int:
        """The same, anywhere."""
        self.plots += 1
        x, y = on(self.plots).values()
        self.layout[f"xaxis{x[1:]}"] = x_axis | {"domain": box[:2], "anchor": y}
        self.layout[f"yaxis{y[1:]}"] = y_axis | {"domain": box[2:], "anchor": x}
        if title:
            above = {"xref": f"{x} domain", "yref": f"{y} domain", "x": 0.5, "y": 1, "yanchor": "bottom"}
            self.titles.append({"text": f"<b>{literal(title)}</b>", "showarrow": False, **above})
        self.traces += [trace | {"xaxis": x, "yaxis": y} for trace in traces]
        return len(self.traces) - len(traces)

    def split(self, *shares: float) -> None:
        """Give the plots of one row these shares of its width."""
        gap, left = self.gap[0], 0.0
        for plot, share in enumerate(shares, 1):
            width = share / sum(shares) * (1 - gap * (len(shares) - 1))
            self.layout[f"xaxis{plot if plot > 1 else ''}"]["domain"] = left, min(1, left + width)
            left += width + gap


class Panels:
    """A grid whose traces have names, so that a frame can say which of them it changes."""

    def __init__(self) -> None:
        self.grid = Grid()
        self.positions: dict[str, int] = {}

    def add(self, box: Box, x: Axis, y: Axis, title: str = "", /, **traces: Trace | list[Trace]) -> None:
        """A panel. Its traces are drawn in the order given."""
        listed: list[Trace] = []
        for name, given in traces.items():
            self.positions[name] = len(self.grid.traces) + len(listed)
            listed += given if isinstance(given, list) else [given]
        # Margins that adapt would be measured again in every frame.
        self.grid.place(box, listed, x | {"automargin": False}, y | {"automargin": False}, title)

    def changes(self, **traces: Trace | list[Trace]) -> dict[int, Trace]:
        return {
            self.positions[name] + offset: trace
            for name, given in traces.items()
            for offset, trace in enumerate(given if isinstance(given, list) else [given])
        }

    def figure(self, description: str, frames: Frames | None = None, **layout: Any) -> Figure:
        has_legend = any(trace.get("showlegend") for trace in self.grid.traces)
        is_titled = bool(self.grid.titles)
        defaults = {
            "margin": {"l": 62, "r": 14, "t": 6 + 24 * is_titled + 26 * has_legend, "b": 48},
            "legend": {"orientation": "h", "x": 0, "y": 1, "yref": "container", "yanchor": "top", "maxheight": 70},
            "showlegend": has_legend,
        }
        return figure(self.grid.traces, description, "", frames, **self.grid.layout | defaults | layout)
