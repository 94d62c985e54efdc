"""Look at the table before modelling it."""

import pandas as pd

from components import layout, stage
from components.chart import chart
from components.controls import control
from components.datasets import current_dataset
from components.figures import distributions, relations
from components.jobs import pace_for, run
from components.number_table import show_number_table
from components.text import score
from ml import DataError, exploration
from ml.data import Kind, Role
from ml.exploration.distributions import MOST_OUTLIERS
from ml.exploration.groups import grouping_columns
from ml.exploration.separation import telling_columns
from ml.settings import Choice, Number, Several, named
from ml.wording import count, count_digits

VIEWS = {
    "distributions": "Distributions",
    "scatter": "Scatter",
    "matrix": "Matrix",
    "correlations": "Correlations",
    "parallel": "Parallel",
    "summary": "Summary",
}
METHOD = Choice("method", "Measure", "pearson", {"pearson": "Pearson (linear)", "spearman": "Spearman (ranks)"})


def require_two_numbers() -> None:
    if len(numeric) < 2:
        has = "no numeric column" if not numeric else "only one"
        raise DataError(f"This view needs two numeric columns, and “{data.name}” has {has}. Try Distributions.")


def choose_columns(options: list[str], usual: int, most: int, least: int = 1) -> list[str]:
    """The user's choice, or else the columns that part the classes best, in the table's order."""
    placeholder = "All" if len(options) <= usual else f"The {usual} most telling" if by else f"The first {usual}"
    with stage.sidebar():
        chosen = list(control(Several("columns", "Columns", (), named(options), most, placeholder)))
    best = sorted(options, key=lambda name: -telling.get(name, 0))[:usual]
    if chosen:
        return list(dict.fromkeys(chosen + best))[: max(least, len(chosen))]
    if len(options) > usual:
        notes.append(f"Shows {usual} of the {len(options):,} columns; choose others in the sidebar.")
    return sorted(best, key=options.index)


def show_distributions() -> None:
    with stage.sidebar():
        plot = control(Choice("plot", "Plot", "histogram", distributions.PLOTS))
        bins = control(Number("bins", "Bins, at most", 20, 5, 60, 1)) if plot == "histogram" else 20
    columns = choose_columns([name for name in usable if name != by] or usable, 6, 9)
    results = [run(exploration.distribution, data, name, by, bins, pace="inline") for name in columns]
    look = "Look for skew, gaps and stray values."
    if by and (best := next((name for name in telling if name in columns), None)):
        scope = "" if best == next(iter(telling)) else "Of these columns, "
        evidence = f"{telling[best]:.0%} of its variance lies between them"
        if data.kinds[best] is Kind.CATEGORY:
            evidence = f"its association with them, Cramér's V², is {telling[best]:.0%}"
        look = f"{scope}“{best}” parts the classes best: {evidence}."
    layout.lead(look, "Try box and violin plots." if plot == "histogram" else "Try the scatter matrix next.", data)
    chart(distributions.distributions(results, plot), "distributions", height=1.05)
    if gaps := sum(result.missing for result in results):
        notes.append(f"Left out {count(gaps, 'missing cell')}.")
    if plot == "bar":
        notes.append("Whiskers reach one standard deviation from the mean.")
    if plot == "box" and len(data) > 1000:
        notes.append(f"At most {MOST_OUTLIERS} outliers are drawn for each box, the extremes among them.")


def show_scatter() -> None:
    first, second, *_ = sorted(numeric, key=lambda name: -telling.get(name, 0))
    with stage.sidebar():
        columns = [
            control(Choice("x", "Across", first, named(numeric))),
            control(Choice("y", "Up", second, named(numeric))),
        ]
    cloud = run(exploration.cloud, data, columns, by, pace="inline")
    strongest = run(exploration.correlations, data, list(dict.fromkeys(columns)), pace="inline").strongest
    look = f"The correlation of these two columns is {score(strongest[2])}." if strongest else "Each point is a row."
    layout.lead(look + " Grey shading counts every row." * (cloud.density is not None), "Try other columns.", data)
    chart(relations.scatter(cloud), "scatter", height=1.05)
    notes.extend(cloud.notes)


def show_cloud(as_matrix: bool) -> None:
    columns = choose_columns(numeric, *((4, 6) if as_matrix else (10, 20)), least=2)
    cloud = run(exploration.cloud, data, columns, by, 500, pace="inline")
    if as_matrix:
        layout.lead(
            "Each pair of columns once. Look for a panel where the rows fall into groups.", "Try other columns.", data
        )
    else:
        layout.lead(
            "Each line is a row. Lines that travel together are alike.", "Click a class in the legend to hide it.", data
        )
    chart((relations.scatter_matrix if as_matrix else relations.parallel)(cloud), "cloud", height=1.05)
    notes.extend(cloud.notes)


def show_correlations() -> None:
    columns = choose_columns(numeric, 30, 60, least=2)
    with stage.sidebar():
        method = control(METHOD)
        classes = {"": "All rows"} | named(list(data.frame[by].cat.categories) if by else [])
        within = control(Choice("within", "Within", "", classes)) if by else ""
    pace = pace_for(len(data) * len(columns), 100_000)
    result = run(exploration.correlations, data.only([*columns, by]), columns, method, by, within, pace=pace)
    look = "No two of these columns are correlated."
    if result.strongest:
        first, second, value = result.strongest
        look = f"“{first}” and “{second}” go together most closely: {score(value)}."
    layout.lead(
        look, "See whether that holds within one class." if by else "Try ranks, which outliers cannot sway.", data
    )
    chart(relations.correlation_matrix(result), "correlations", height=1.05)
    notes.extend(result.notes)


def show_summary() -> None:
    pace = pace_for(data.frame.size, 100_000)
    tables = run(exploration.summarise, data, usable, by, pace=pace, doing="Summarising")
    gaps = run(exploration.missing_cells, data, by, pace="inline")
    missing = "Some cells are missing: the chart counts them." if gaps.size else "No cell is missing."
    size = f"{count(len(data), 'row')} and {count(len(data.roles), 'column')}."
    layout.lead(f"{size} {missing}", "Click a heading to sort.", data)
    if gaps.size:
        chart(distributions.missing(gaps), "missing", height=0.42)
    digits = count_digits(tables[0][["min", "median", "max"]])  # a narrow range must not read as a constant
    for table in tables:
        if len(table):
            show_number_table(table, digits, hide_index=True, height=min(460, 38 + 35 * len(table)))
    layout.download("Download the summary", lambda: pd.concat([table for table in tables if len(table)]), "summary")


view, explanation = layout.heading("Explore", VIEWS)
layout.explain(
    explanation,
    "A **box** runs from the first to the third quartile, with a line at the median. Its whiskers reach the last "
    "values within 1.5 box lengths, and points beyond are drawn alone. A **violin** is a smoothed histogram, mirrored.",
    "**Pearson's correlation** measures how near the points lie to a straight line. **Spearman's** does that on ranks.",
    layout.formula(r"r = \frac{\sum (x - \bar x)(y - \bar y)}{\sqrt{\sum (x - \bar x)^2 \sum (y - \bar y)^2}}"),
)
data, notes = current_dataset("iris"), list[str]()
groupings = grouping_columns(data)
with stage.sidebar():
    by = control(
        Choice("by", "Colour by", data.target if data.target in groupings else "", {"": "Nothing"} | named(groupings))
    )
usable = [name for name, role in data.roles.items() if role not in (Role.IDENTIFIER, Role.IGNORED)]
numeric = [name for name in usable if data.kinds[name] is Kind.NUMBER]
telling = run(telling_columns, data, [name for name in usable if name != by], by, pace="inline")

if view not in ("distributions", "summary"):
    require_two_numbers()
if view in ("matrix", "parallel"):
    show_cloud(view == "matrix")
else:
    {
        "distributions": show_distributions,
        "scatter": show_scatter,
        "correlations": show_correlations,
        "summary": show_summary,
    }[view]()
layout.footnotes(data, notes)
