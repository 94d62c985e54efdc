"""Networks that reuse their weights: along a sequence, and over a tree."""

from components.layout import View, show_views
from components.sequences_views import recurrent, recursive

VIEWS = {
    "unrolled": View("Unrolled", recurrent.EXPLANATION, recurrent.show_unrolled),
    "forecast": View("Forecast", recurrent.EXPLANATION, recurrent.show_forecast),
    "memory": View("Memory", recurrent.EXPLANATION, recurrent.show_memory),
    "tree": View("Tree", recursive.EXPLANATION, recursive.show_tree),
    "contest": View("Tree or chain", recursive.EXPLANATION, recursive.show_contest),
}
show_views("Sequences", VIEWS)
