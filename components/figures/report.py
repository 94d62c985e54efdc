"""A comparison as one HTML file, which needs no network."""

from html import escape

import pandas as pd
from plotly.offline import get_plotlyjs

from components.figures import diagnostics
from components.figures.scores import confusion_matrix
from components.figures.standings import intervals
from components.figures.style import Figure, as_json
from ml.evaluation.diagnostics import confusion_of, per_class
from ml.evaluation.scoring import METRICS
from ml.evaluation.standings import Standings
from ml.export.script import versions
from ml.export.tables import figures
from ml.models import MODELS

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #111; }
table { border-collapse: collapse; font-size: 0.85rem; margin: 1rem 0; border: 0; display: block; overflow-x: auto; }
th, td { padding: 0.2rem 0.6rem; text-align: right; border: 0; border-bottom: 1px solid #ccc; }
tr > :first-child { text-align: left; }
figure { margin: 1rem 0; height: 24rem; break-inside: avoid; }
"""
_SELECTION_NOTE = "Selected on all rows outside any locked test set. The scores come from a new selection in each fold."
_DRAW = """
for (const place of document.querySelectorAll("figure")) {
  const { data, layout } = JSON.parse(place.dataset.figure);
  Plotly.newPlot(place, data, layout, { displayModeBar: false, responsive: true });
}
"""


def report(
    standings: Standings,
    methods: str,
    digests: dict[str, str],
    tested: dict[str, dict[str, float]],
    kept_features: list[str],
) -> str:
    """`tested` has the scores on the locked test set of each model that has been tried on it. `kept_features` are
    those that the selection, if any, keeps on all the rows outside that set."""
    design, best = standings.design, standings.ranked[0]
    data, found = design.data, standings.predictions[best]
    if data.classes:
        curves = diagnostics.curves(standings.predictions, standings.positive)
        matrix = confusion_matrix(confusion_of(design, found), data.classes, standings.positive)
        errors = _chart(matrix) + _table(per_class(design, found))
    else:
        curves = diagnostics.predicted_against_actual(standings)
        errors = _chart(diagnostics.residuals(found, str(data.target)))
    record = {"Data": f"{data.name}. {data.origin}", "Seed": design.plan.seed} | versions()
    record |= {f"Digest: {name}": digest for name, digest in digests.items()}
    notes = [*design.notes, *standings.notes, *([] if data.classes else diagnostics.sample_notes(standings))]
    on_test_set = [
        {"Model": MODELS[model].name} | {METRICS[key].name: score for key, score in scores.items()}
        for model, scores in tested.items()
    ]
    sections = {
        "Scores": _words(standings.summary)
        + _chart(intervals(standings))
        + _table(standings.table().drop(columns="Verdict")),
        "Differences from the best": _table(standings.differences_table()),
        **({"The locked test set": _table(pd.DataFrame(on_test_set))} if tested else {}),
        **({"Selected features": _words(_SELECTION_NOTE) + _words(", ".join(kept_features))} if kept_features else {}),
        "Held-out predictions": _chart(curves),
        f"Errors: {MODELS[best].name}": errors,
        "Methods": _words(methods) + _words(" ".join(dict.fromkeys(notes))),
        "Record": _table(pd.DataFrame(record.items(), columns=["Item", "Value"])),
    }
    title = escape(f"Predicting {data.target} in {data.name}")
    body = "".join(f"<h2>{escape(heading)}</h2>\n{content}\n" for heading, content in sections.items())
    return (
        f'<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n<title>{title}</title>\n<style>{_STYLE}</style>\n'
        f"<h1>{title}</h1>\n{body}<script>{get_plotlyjs()}</script>\n<script>{_DRAW}</script>\n</html>\n"
    )


def _words(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _table(table: pd.DataFrame) -> str:
    return table.to_html(index=False, float_format=figures, na_rep="–")


def _chart(figure: Figure) -> str:
    label, content = escape(figure["layout"]["meta"]), escape(as_json(figure))
    return f'<figure role="img" aria-label="{label}" data-figure="{content}"></figure>'
