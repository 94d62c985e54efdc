"""Feature selection: every family of method, and the trap of choosing before cross-validation."""

from components import layout
from components.features_views import embedded, single, verdicts, wrappers
from components.layout import View, show_views

EXPLANATIONS = {
    "expert": [
        "Someone who knows the subject can often name the features that matter, or make a better one. Any single "
        "feature is a **one-dimensional discriminant**: cut it somewhere, and call one side positive. Its AUC is the "
        "chance that it puts a random pair of rows from different classes in the right order:",
        layout.formula(r"\text{AUC} = P(x_+ > x_-) + \tfrac12 P(x_+ = x_-)"),
        "0.5 is chance. A class in a narrow peak defeats a single cut, but not a cut on the distance $|x - c|$ from "
        "the peak: try the Higgs events, with m4l and 126.",
    ],
    "garbage": [
        "Garbage in, garbage out. A feature should be **relevant** to the target, and not **redundant** beside a "
        "better one. Both are measured here by correlation, which cannot see features that matter only together:",
        layout.formula(
            r"\text{relevance}_j = |r(x_j, y)|, \qquad \text{redundancy}_j = \max_{i \text{ better}} |r(x_j, x_i)|"
        ),
        "It must also be **understood**. A leak is a column that would not be known when a prediction is needed. It "
        "scores wonderfully on every test, so only knowing where it came from can expose it.",
    ],
    "filters": [
        "A **filter** scores each feature alone, with no model, and keeps the best k or those that reach a threshold. "
        "It is quick, but it keeps copies and misses features that matter only together.",
        layout.formula(r"F = \frac{r^2 / d}{(1 - r^2) / (n - d - 1)}"),
        "Here $d$ is the number of classes less one, or 1 for a numeric target, so F and correlation rank alike. The "
        "other two compare the counts $O$ in bins of the feature with those, $E$, that independence would give:",
        layout.formula(r"\chi^2 = \sum \frac{(O - E)^2}{E}, \qquad I = \sum \frac{O}{n} \log_2 \frac{O}{E}"),
    ],
    "wrappers": [
        "A **wrapper** judges a subset by cross-validating a model on it, so it can see features that work together. "
        "**Exhaustive** search tries all $2^p - 1$. **Forward** and **backward** searches add or drop one at a time, "
        "which is cheap but can stick. **Recursive elimination** drops what the fitted model leans on least. "
        "**Hill-climbing** tries random changes, keeps those that help, and starts again when stuck.",
        "The best of many scores is partly luck, so a wrapper overfits its own search. The held-out score repeats the "
        "whole search inside each fold.",
    ],
    "importance": [
        "**Feature importance** adds up a model's score $F$ over the subsets that hold a feature, each weighted by "
        "the share that is lost without it:",
        layout.formula(r"FI(X) = \sum_{S \ni X} F(S)\, W_X(S), \qquad W_X(S) = 1 - \frac{F(S - \{X\})}{F(S)}"),
        "Each term is just $F(S) - F(S - \\{X\\})$, so FI can be negative. The fast version averages that over random "
        "subsets, and multiplies by $2^{p-1}$. It is a scaled Banzhaf value, not permutation importance.",
    ],
    "embedded": [
        "An **embedded** method selects while it fits. The **lasso**'s penalty has a corner at zero, so weights stop "
        "there. Ridge's penalty, $\\frac{\\lambda}{2} \\sum w_j^2$, has none.",
        layout.formula(r"\frac{1}{2n} \sum_i (y_i - b - w \cdot x_i)^2 + \lambda \sum_j |w_j|"),
        "A **forest** credits each feature with the impurity that its splits remove. A **regularised tree** (Deng and "
        "Runger, 2012) discounts any feature outside the set $U$ that it has used, so a copy cannot get in on a tie:",
        layout.formula(
            r"\text{gain}_R(j) = \begin{cases} \text{gain}(j) & j \in U \\ "
            r"\lambda \, \text{gain}(j) & j \notin U \end{cases}"
        ),
    ],
    "engineering": [
        "Powers, products and ratios let a straight model bend. But $p$ features make many terms up to degree $d$:",
        layout.formula(r"\binom{p + d}{d} - 1"),
        "Each new term raises the score on the training rows, while the held-out score soon stalls, and then falls. "
        "Occam's razor says to keep the smallest set that does as well. Try the planted data, which needs one product.",
    ],
    "bias": [
        "Among thousands of useless features, some match the target by luck. If they are picked using **all** the "
        "rows, they match the test rows too, and cross-validation reports a skill that does not exist. The luckiest "
        "of $p$ has a correlation of about",
        layout.formula(r"\sqrt{2 \ln p \,/\, n}"),
        "Selection is part of fitting, so it belongs inside each fold. The other views put it there.",
    ],
    "all": [
        "The first lecture names six families: an **expert**'s choice, **ranking** (here by AUC), **filters** (F), "
        "**subset search** (exhaustive or random), **wrappers** (forward) and **embedded** methods (lasso and tree). "
        "They often disagree, with each other and from fold to fold. Stability is the overlap of two folds' choices:",
        layout.formula(r"J = \frac{|A \cap B|}{|A \cup B|}"),
        "A small gap between two scores is mostly luck. The Compare page gives intervals.",
    ],
}

VIEWS = {
    "expert": View("Expert", EXPLANATIONS["expert"], single.show_expert),
    "garbage": View("Garbage", EXPLANATIONS["garbage"], single.show_garbage),
    "filters": View("Filters", EXPLANATIONS["filters"], single.show_filters),
    "wrappers": View("Wrappers", EXPLANATIONS["wrappers"], wrappers.show_search),
    "importance": View("FI", EXPLANATIONS["importance"], wrappers.show_importance),
    "embedded": View("Embedded", EXPLANATIONS["embedded"], embedded.show_embedded),
    "engineering": View("Engineer", EXPLANATIONS["engineering"], verdicts.show_engineering),
    "bias": View("Bias", EXPLANATIONS["bias"], verdicts.show_bias),
    "all": View("All", EXPLANATIONS["all"], verdicts.show_all),
}
show_views("Features", VIEWS)
