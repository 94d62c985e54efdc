"""What selection is worth: engineered terms, the bias of choosing too early, and the methods side by side."""

from dataclasses import replace
from functools import partial

from components import layout, stage
from components.chart import chart
from components.controls import control, seed, write
from components.datasets import is_chosen
from components.features_views import shared
from components.features_views.running import consent, outcomes
from components.figures.selection import verdicts as figures
from components.figures.style import Figure
from components.first_look import first_look
from components.jobs import run
from components.text import score
from ml.evaluation.scoring import METRICS
from ml.models import MODELS, models_for
from ml.selection.bias import REPEATS, bias_on_noise, bias_on_table
from ml.selection.engineering import STAGES, growth, terms_up_to
from ml.selection.methods import METHODS, WRAPPERS, Recipe, linear_model
from ml.selection.trials import Setup, restricted, subsets_needed
from ml.selection.wrappers import CANDIDATES
from ml.settings import Choice, Number, Several, scale
from ml.wording import count, listing

SOURCES = {"noise": "Pure noise", "shuffled": "The data, target shuffled", "real": "The data, as it is"}
ROWS = scale("rows", "Rows, n", 50, (20, 30, 50, 100, 200, 500))
COLUMNS = scale("columns", "Features, p", 5000, (20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000))
BEST = scale("best", "Features kept, k", 20, (1, 2, 5, 10, 20, 50, 100))
TERMS = scale("terms", "Best terms to keep", 10, (1, 2, 3, 5, 10, 20, 50))
SHOW = Choice("show", "Show", "grid", {"grid": "Side by side", "families": "Three families"})
_MOST_BASE, _QUICK_SEARCH = 12, 1000


def show_engineering() -> None:
    setup = shared.current("diabetes")
    data, columns = setup.design.data, len(setup.columns)
    most, help = min(columns, _MOST_BASE), "Of more features than this, those of highest F are used."
    with stage.sidebar():
        base = control(Number("base", "Features to combine", min(10, most), 1, most, 1, help=help)) if most > 1 else 1
        k = control(TERMS)
    model = shared.model_in_sidebar(setup, linear_model(data))
    found = run(growth, setup.design, model, base, k, pace="long", doing="Engineering")

    metric, chance = shared.scale_of(setup)
    peak = max(range(len(STAGES)), key=found.held_out.__getitem__)
    look = f"{count(base, 'feature')} make {found.counts[2]:,} terms up to degree 2, and {found.counts[-1]:,} in all."
    layout.lead(f"{look} Held out, {count(found.counts[peak], 'term')} do best.", "Combine fewer.", data)
    chart(figures.growth(found, k, metric, chance), "growth", height=0.95)
    quadratic, cubic = (f"{terms_up_to(columns, degree):,}" for degree in (2, 3))
    layout.measures({f"Terms of all {count(columns, 'feature')} to degree 2:": quadratic, "To degree 3:": cubic})
    notes = [f"On all rows, the best terms by F include {listing(found.best, 6)}. Only positive features divide."]
    notes += [f"The {base} combined are those of highest F."] * (base < columns)
    shared.footnotes(setup, model, notes)


def show_bias() -> None:
    default = "shuffled" if is_chosen() else "noise"
    with stage.sidebar():
        source = control(Choice("source", "Try it on", default, SOURCES))
    if source == "noise":
        data, options = None, {key: model.name for key, model in models_for("classification").items()}
        with stage.sidebar():
            rows, columns, k = control(ROWS), control(COLUMNS), control(BEST)
            model = control(Choice("model", "Model", "logistic", options))
        found = run(bias_on_noise, rows, columns, k, model, seed(), pace="long", doing="Cross-validating")
        notes = ["Simulated by ML Lectern: each repeat is a new table of Gaussian noise, with two equal classes."]
    else:
        setup = shared.current("khan")
        data = setup.design.data
        with stage.sidebar():
            k = control(BEST if len(setup.columns) > 2 * BEST.default else replace(BEST, default=2))
        model = shared.model_in_sidebar(setup, "logistic" if len(data.classes) in range(2, 6) else linear_model(data))
        found = run(bias_on_table, data, source == "shuffled", k, model, seed(), pace="long", doing="Cross-validating")
        notes = [f"Each repeat draws new folds{' and a new shuffle' * (source == 'shuffled')}.", *found.notes]

    metric = METRICS[found.metric].name.replace("Accuracy", "accuracy")
    before, inside = score(found.before.mean(), 2), score(found.inside.mean(), 2)
    if k >= found.columns:
        layout.lead(
            f"Every one of the {found.columns:,} is kept, so there is no choice to bias.", "Keep fewer features.", data
        )
    else:
        truth = "" if source == "real" else "There is nothing to learn. "
        look = f"{truth}The best {k} of {found.columns:,} features score {before} if chosen first, and {inside} if not."
        layout.lead(look, "Add rows." if data is None else "Change k.", data)
    chart(figures.bias(found, metric, source != "real"), "bias")
    method = f"{REPEATS} repeats on {found.rows:,} rows, with the F filter and the model “{MODELS[model].name}”."
    layout.footnotes(data, [method, *notes])


def show_all() -> None:
    setup = shared.current("planted")
    design, data = setup.design, setup.design.data
    with stage.sidebar():
        is_grid = control(SHOW, buttons=True) == "grid"
        k = shared.choose_k(len(setup.columns))
    search = "exhaustive" if subsets_needed(setup, Recipe("exhaustive", k)) <= _QUICK_SEARCH else "climbing"
    setting = Several("methods", "Methods", (), METHODS, placeholder="One of each family")
    with stage.sidebar():
        if is_grid:
            methods = control(setting) or ("auc", "f", search, "forward", "lasso", "tree")
            ticks = shared.choose_ticks(data)
        else:
            methods = ("f", search, "lasso")
    with stage.more():
        model = shared.choose_model(data, setup.model)
        judge = shared.choose_model(
            data, setup.judge if model == setup.model else model, "The wrappers' model", "judge"
        )

    recipes = [Recipe(method, k, model=judge if method in WRAPPERS else None) for method in methods]
    trials = {recipe.name: (design, recipe) for recipe in recipes}
    baselines = {"All features": (design, None), "Expert": (restricted(design, ticks), None)} if is_grid else {}
    random = tuple(dict.fromkeys("climbing" if method == "exhaustive" else method for method in methods))
    offer = ("Use random hill-climbing", partial(write, setting, random))
    metric, chance = shared.scale_of(setup)

    def quick() -> Figure:
        first = {"All features": (design, None), recipes[0].name: (design, recipes[0])}
        return figures.agreement(dict(zip(first, outcomes(model, *first.values()), strict=True)), metric, chance)

    with (
        consent(setup, recipes, offer if is_grid and "exhaustive" in methods else None),
        first_look(data, "the first method", quick),
    ):
        found = dict(zip([*baselines, *trials], outcomes(model, *baselines.values(), *trials.values()), strict=True))

    best, choices = max(trials, key=lambda name: found[name].score), {frozenset(found[name].kept) for name in trials}
    look = f"{count(len(trials), 'method makes', 'methods make')} {count(len(choices), 'different choice')}."
    layout.lead(f"{look} {best} scores highest.", "Change how many are kept.", data)
    chart(figures.agreement(found, metric, chance) if is_grid else figures.families(found, metric), "methods")
    shared.footnotes(setup, model, _notes(setup, is_grid, not WRAPPERS.keys().isdisjoint(methods), judge))
    shared.show_kept_features({name: found[name] for name in trials})


def _notes(setup: Setup, is_grid: bool, has_wrapper: bool, judge: str) -> list[str]:
    columns = len(setup.columns)
    notes = ["All share the same folds. Time is that of one selection. The lasso and the tree choose their own size."]
    notes += ["Stability is the mean overlap of two folds' choices."] * is_grid
    if is_grid and columns > figures.MOST_COMPARED:
        notes.append(f"The grid shows the {figures.MOST_COMPARED} features that are kept most often.")
    if has_wrapper:
        among = f", among the {CANDIDATES} columns of highest F" * (columns > CANDIDATES)
        notes.append(f"Wrappers search with the model “{MODELS[judge].name}”{among}.")
    return notes
