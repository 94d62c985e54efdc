"""Can a network learn from the leptons what the physicists compute by hand?"""

from components import layout, stage
from components.chart import chart
from components.controls import control, seed
from components.figures.networks import feature_learning as figures
from components.jobs import live
from ml.networks import feature_learning
from ml.networks.feature_learning import INPUTS, MODELS, SIZES, TEST_EVENTS, WINDOW, Round
from ml.settings import Switch, scale

EXPLANATION = (
    "The *low-level* inputs are what the detector measures: each lepton's momentum and direction. The *high-level* "
    "ones are masses and angles that physicists compute from those. They add no information, so a good enough learner "
    "should not need them.",
    "Baldi, Sadowski and Whiteson (2014, arXiv:1402.4735) reported that on their benchmarks deep networks did without "
    "them, and improved the AUC by as much as 8% over the best methods of the time. Their events were not these. "
    "Here the question is put to our own simulation, at sizes that a laptop can train on.",
    "Outside a window on the four-lepton mass, nearly all the background is easy to reject. Inside it, only finer "
    "differences are left.",
)
_EVENTS = scale("events", "Training events, up to", 16_000, SIZES[1:], help="The largest takes a minute or two.")
_NARROW = Switch("narrow", "Only {} < m4l < {}".format(*WINDOW), True)


def show() -> None:
    with stage.sidebar():
        most, is_windowed = control(_EVENTS, resets=["step"]), control(_NARROW)
    with live(feature_learning.compare, most, is_windowed, seed(), public=True) as (rounds, growing):
        layout.lead(_finding(rounds[-1]) if rounds else "Simulating the events.", "Add events, or open the window.")
        figure = figures.rejection(rounds, most)
        chart(figure, "learning", step="step", start=-1, frames_per_second=1, growing=growing)
        note = (
            f"Events simulated by ML Lectern, half of them signal, whatever data is chosen elsewhere. Tested on "
            f"{TEST_EVENTS:,} others, so an AUC is uncertain by up to 0.01. Shallow is 1 × 64 units and deep 4 × 48. "
            "Each model holds back a fifth of its events to choose when to stop."
        )
        layout.footnotes(None, [note])


def _finding(last: Round) -> str:
    low, high = (last.auc[list(INPUTS).index(name)] for name in ("Low-level", "High-level"))
    return (
        f"From {last.events:,} events, the deep network reaches an AUC of {low[MODELS.index('Deep')]:.2f} on the "
        f"leptons alone. The physicists' features give the shallow one {high[MODELS.index('Shallow')]:.2f}."
    )
