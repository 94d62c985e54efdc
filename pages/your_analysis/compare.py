"""Several models on the same folds, with honest intervals, and everything needed to report them."""

from components import layout
from components.compare_views import contest, export, insight, locked, scores
from components.compare_views.setup import EXAMPLE, choose_design, record_scores_shown
from components.datasets import current_dataset, current_table
from ml.data import Dataset

# Each view's button, and what draws it and returns its notes.
VIEWS = {
    "scores": ("Scores", scores.show_standings),
    "curves": ("Curves", insight.show_curves),
    "errors": ("Errors", insight.show_errors),
    "learning": ("Learning", insight.show_learning_curve),
    "features": ("Features", insight.show_features),
    "chance": ("Chance", scores.show_chance),
    "test": ("Test set", locked.show_test_set),
    "export": ("Export", export.show_export),
}

view, explanation = layout.heading("Compare", {key: label for key, (label, _) in VIEWS.items()})
layout.explain(
    explanation,
    "Every model gets the same folds. Filling gaps, encoding, scaling, selecting and tuning are all done afresh in "
    "each, from its training rows alone.",
    "The spread of scores over folds is not a **confidence interval**, since folds share their training rows. We "
    "bootstrap the held-out rows (or whole groups, or blocks of time). To allow for the overlap of $k$ folds, we "
    "multiply the variance by a factor adapted from Nadeau and Bengio's corrected t test:",
    layout.formula(r"1 + \frac{k}{k - 1}"),
    "A few cases can all be right by luck, so the interval of a rate or an AUC is never narrower than **Wilson's "
    "interval** for the number of independent cases. If even an AUC of 0.9 might not be significant, there are "
    "**too few cases for a verdict**.",
    "Two models are compared on the same resamples. If the interval of their difference holds zero, they **cannot be "
    "told apart**, which does not show that they are equal.",
    "The **permutation test** runs it all again on shuffled targets. If $m$ of $n$ shuffles score as well,",
    layout.formula(r"p = \frac{m + 1}{n + 1}"),
    "**Importance** is how much worse the held-out score gets when one feature is shuffled. **Partial dependence** is "
    "the mean prediction when every row is given the same value of it. Neither shows a cause.",
)
export.offer_to_open()
data = current_dataset(EXAMPLE, Dataset.require_outcome, "repeat", excludes_locked_rows=False)
models, metric = contest.choose_models(data), contest.choose_metric(data)
held = contest.hold(current_table(data, EXAMPLE), data, choose_design(data), models, metric)
if view != "test":  # which shows no score until it counts a look
    record_scores_shown(held.table, held.design, models)
_, show = VIEWS[view]
layout.footnotes(data, [*show(held), *held.design.notes, *held.standings.notes])
