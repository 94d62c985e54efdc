"""The multilayer network: a playground, its hidden space, its formula, and how it learns."""

from components.layout import View, show_views
from components.network_views import arithmetic, training

VIEWS = {
    "playground": View("Playground", training.EXPLANATION, training.show_playground),
    "hidden": View("Hidden space", training.EXPLANATION, training.show_hidden_space),
    "formula": View("Formula", arithmetic.FORMULA, arithmetic.show_formula),
    "backpropagation": View("Backpropagation", arithmetic.BACKPROPAGATION, arithmetic.show_backpropagation),
}
show_views("Network playground", VIEWS)
