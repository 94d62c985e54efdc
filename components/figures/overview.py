"""Machine learning in one picture: examples, a model, and its predictions for new cases."""

from components.figures.panels import Grid
from components.figures.regions import regions
from components.figures.style import INK, PAPER, Figure, Trace, axes_of, figure, marker, points, points_at
from ml.boundaries import Study


def overview(study: Study) -> Figure:
    def rows(is_test: bool, size: float, outline: str) -> list[Trace]:
        shown = study.predicted if is_test else study.labels
        return [
            points_at(
                study.points[(study.is_test == is_test) & (shown == n)],
                marker(n, size, line={"color": outline, "width": 1}),
                hoverinfo="skip",
            )
            for n in range(len(study.classes))
        ]

    grid = Grid(3, 1, (0.05, 0))
    x_axis, y_axis = axes_of(study.plane, visible=False, fixedrange=True)
    grid.add(0, rows(False, 8, PAPER), x_axis, y_axis, "1. Examples with known answers")
    grid.add(1, [points([None], [None], {})], x_axis, y_axis, "2. A model learnt from them")
    grid.add(2, rows(True, 12, INK), x_axis, y_axis, "3. Its predictions for new cases")
    arrow = {
        "text": "→",
        "xref": "paper",
        "yref": "paper",
        "y": 0.5,
        "xanchor": "center",
        "showarrow": False,
        "font": {"size": 40},
    }
    grid.titles += [arrow | {"x": x} for x in (0.325, 0.675)]
    picture = regions(study.surface, study.plane, 220)
    images = [picture | {"xref": "x2", "yref": "y2"}, picture | {"xref": "x3", "yref": "y3", "opacity": 0.5}]
    description = (
        "Labelled points go in, a model of coloured regions comes out, and new points take their region's colour."
    )
    return figure(grid.traces, description, images=images, margin={"l": 0, "r": 0, "t": 28, "b": 4}, **grid.layout)
