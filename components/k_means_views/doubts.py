"""Reasons to doubt k-means: shapes that it cannot follow, and clusters that are not there."""

from components import layout, stage
from components.chart import chart
from components.clusters import choose_k
from components.controls import control, seed
from components.datasets import is_chosen
from components.figures import k_means as figures
from components.jobs import run, run_all
from components.k_means_views.analysis import choose_starts
from components.text import score
from ml.clustering.rivals import CORE, REACH, Rivals, centre_rivals, hard_shape, rivals
from ml.clustering.stability import NO_STRUCTURE, STABLE, TRIALS, stability
from ml.data import Dataset
from ml.settings import Choice
from ml.wording import amount, count

_SHOWN = {
    "moons-unequal": "Moons, and unequal spreads",
    "rings-stretched": "Rings, and stretched groups",
    "data": "The data chosen above",
}


def show_limits(data: Dataset, rescaling: str) -> None:
    with stage.sidebar():
        shown = control(Choice("shapes", "Show", "data" if is_chosen() else "moons-unequal", _SHOWN))
    k = choose_k(10, len(data.classes) or 3) if shown == "data" else 2
    with stage.sidebar():
        reach = control(REACH)
    with stage.more():
        core = control(CORE)
    if shown == "data":
        found = _rivals_on([data], rescaling, k, reach, core)
        look = f"DBSCAN chooses its own number of clusters, here {len({*found[0].labels['DBSCAN']} - {-1})}."
        layout.lead(f"K-means can only cut along straight lines. {look}", "Change its radius.", data)
    else:
        shapes = [run(hard_shape, shape, seed(), pace="inline") for shape in shown.split("-")]
        found = _rivals_on(shapes, "none", k, reach, core)
        winners = " ".join(f"{shape.name}: {_winner(each)}." for shape, each in zip(shapes, found, strict=True))
        layout.lead(f"K-means can only cut along straight lines. {winners}", "Change the radius.")
    chart(figures.rivals(found), "limits", height=1.03 if len(found) > 1 else 0.75)
    plane, radii = found[0].map.plane, " and ".join(amount(each.radius, 2) for each in found)
    notes = [f"Across: {plane.x_name}. Up: {plane.y_name}. Grey rows are noise to DBSCAN, whose radius is {radii}."]
    if shown == "data":
        layout.footnotes(data, [*notes, *found[0].notes])
    else:
        layout.footnotes(None, [*notes, "Simulated by ML Lectern, and not rescaled. ARI 1 is a perfect match."])


def show_stability(data: Dataset, rescaling: str) -> None:
    k, starts = choose_k(10), choose_starts(data)
    with stage.sidebar():
        null = control(NO_STRUCTURE)
    found = run(stability, data, rescaling, k, null, starts, seed(), doing="Resampling")
    rival = (
        f"{count(found.beaten_by, 'table')} with no clusters scored as well"
        if found.beaten_by
        else "no table without clusters scored as well"
    )
    layout.lead(f"Stable clusters: {found.stable} of {len(found.sizes)}; {rival}.", "Try too large a k.", data)
    chart(figures.stability(found), "stability")
    sizes = " / ".join(f"{size:,}" for size in found.sizes)
    layout.measures({"Cluster sizes": sizes, "Silhouette": score(found.silhouette), "p": f"{found.p_value:.2f}"})
    method = f"{TRIALS} bootstrap resamples; stable means a mean overlap of {STABLE} or more."
    layout.footnotes(data, [f"{method} The least p that {TRIALS} tables allow is {1 / (TRIALS + 1):g}.", *found.notes])


def _rivals_on(tables: list[Dataset], rescaling: str, k: int, reach: float, core: int) -> list[Rivals]:
    centred = run_all(centre_rivals, [(data, rescaling, k, seed()) for data in tables], doing="Clustering")
    return run_all(rivals, [(*pair, reach, core) for pair in zip(tables, centred, strict=True)])


def _winner(found: Rivals) -> str:
    best = max(found.agreements, key=found.agreements.__getitem__)
    return f"{'the mixture' if best == 'Gaussian mixture' else best} does best"
