"""Scripts that refit the very pipelines that ran, on the same rows, and print the same scores."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator

from .. import models
from ..data import Dataset, Kind, Role
from ..evaluation import Split
from ..evaluation.design import Design
from ..evaluation.training import is_weighted, learner_for, selector_ties, takes_weights
from ..models import DUMMY, MODELS
from .script import Cell, Script, free_name, reading
from .source import Source, literal

_PREDICT_CLASSES = '''
def predict(model, rows):
    """A score for each class (a probability, if the model has them), beside the predicted class."""
    if hasattr(model, "predict_proba"):
        values = model.predict_proba(X.iloc[rows])
    else:
        values = model.decision_function(X.iloc[rows])
        values = np.column_stack([-values, values]) if values.ndim == 1 else values
    scores = pd.DataFrame(values, index=rows, columns=model.classes_)
    scores = scores.reindex(columns=range(len(CLASSES)), fill_value=0.0)
    return scores.assign(predicted=model.predict(X.iloc[rows]), actual=y[rows]WEIGHT)
'''
_PREDICT_NUMBERS = """
def predict(model, rows):
    predictions = pd.DataFrame({"predicted": model.predict(X.iloc[rows])}, index=rows)
    return predictions.assign(actual=y[rows]WEIGHT)
"""
_SCORE_CLASSES = '''
def within_folds(metric, model, predictions):
    """Rank scores within each fold that has both classes or, if none has, over all folds.

    A dummy's scores differ only by each fold's training class frequencies, so they count as tied.
    """
    if isinstance(getattr(model, "estimator", model)[-1], DummyClassifier):
        predictions = predictions.copy()
        predictions[POSITIVE] = 0.0
    folds = [fold for _, fold in predictions.groupby("fold") if fold.actual.eq(POSITIVE).nunique() == 2]
    return np.mean([
        metric(fold.actual == POSITIVE, fold[POSITIVE]FOLD_WEIGHT)
        for fold in folds or [predictions]
    ])


def score(model, predictions):
    """Accuracies, MCC and log loss count every class. The rest set the positive class against the others."""
    classes = predictions.actual, predictions.predicted
    is_positive = predictions.actual == POSITIVE, predictions.predicted == POSITIVE
    OPTIONS
    scores = {
        "Accuracy": metrics.accuracy_score(*classes, **options),
        "Balanced accuracy": metrics.balanced_accuracy_score(*classes, **options),
        "Sensitivity": metrics.recall_score(*is_positive, zero_division=np.nan, **options),
        "Specificity": metrics.recall_score(*is_positive, pos_label=False, **options),
        "Precision": metrics.precision_score(*is_positive, zero_division=np.nan, **options),
        "F1": metrics.f1_score(*is_positive, zero_division=np.nan, **options),
        "MCC": metrics.matthews_corrcoef(*classes, **options),
        "AUC": within_folds(metrics.roc_auc_score, model, predictions),
        "Average precision": within_folds(metrics.average_precision_score, model, predictions),
    }
    if hasattr(model, "predict_proba"):
        labels = list(range(len(CLASSES)))
        scores["Log loss"] = metrics.log_loss(predictions.actual, predictions[labels], labels=labels, **options)
    return scores
'''
_SCORE_NUMBERS = '''
def score(model, predictions):
    """The errors of all the folds are pooled."""
    pair = predictions.actual, predictions.predicted
    OPTIONS
    return {
        "RMSE": metrics.root_mean_squared_error(*pair, **options),
        "MAE": metrics.mean_absolute_error(*pair, **options),
        "R2": metrics.r2_score(*pair, **options),
    }
'''
_COMPARE = """
results = {}
for name, model in models.items():
    predictions = pd.concat(
        predict(fit(name, train), test).assign(fold=number)
        for number, (train, test) in enumerate(folds)
    )
    results[name] = score(model, predictions)

results = pd.DataFrame(results)
print(results.to_string())
"""
_LOCKED = """
train, test = np.flatnonzero(~is_locked), np.flatnonzero(is_locked)
test_results = pd.DataFrame({
    name: score(models[name], predict(fit(name, train), test).assign(fold=0))
    for name in NAMES
})
print("On the locked test set:", test_results.to_string(), sep="\\n")
"""
_ONE_SPLIT = """
model.fit(X.iloc[train], y[train])
results = pd.DataFrame({
    "Training": score(model, predict(model, train).assign(fold=0)),
    "Test": score(model, predict(model, test).assign(fold=0)),
})
print(results.to_string())
print(metrics.confusion_matrix(y[test], model.predict(X.iloc[test])))
"""


def comparison_script(design: Design, keys: Sequence[str], positive: int, looked_at: Collection[str] = ()) -> Script:
    """`looked_at` are the models whose score on the locked test set has been shown. No other's is printed."""
    data, source = design.data, Source()
    folds = _fold_columns(design)
    extras = dict(folds)
    weight = free_name("weight", data.roles)
    if is_weighted(design):
        extras[weight] = design.weights
    ties = design.ties() if design.plan.tuned else selector_ties(design)
    columns = {name: free_name(name.removesuffix("s"), data.roles) for name in ties}
    table, code = _table(data, extras | {columns[name]: values for name, values in ties.items()}, positive, source)
    code += f"\nweights = table[{literal(weight)}].to_numpy(float)" * is_weighted(design)
    code += "".join(f"\n{name} = table[{literal(column)}].to_numpy()" for name, column in columns.items())

    learners = {MODELS[key].name: learner_for(design, key) for key in keys}
    shared = _shared_steps(list(learners.values()), source)
    cells = [
        ("The cleaned table", code),
        ("The folds, exactly as they were drawn", _folds(design, list(folds), source)),
        (
            "The models. Every step is inside a pipeline, so it learns from training rows only",
            "\n\n".join([*shared, f"models = {source.of(learners)}"]),
        ),
        ("Fitting and scoring", _fit(design, keys, source) + "\n\n" + _scoring(data, source)),
        ("Cross-validation", _COMPARE),
    ]
    if tested := [MODELS[key].name for key in keys if key in looked_at]:
        cells.append(("The locked test set", _LOCKED.replace("NAMES", source.of(tested, 4))))
    return Script("analysis", "Compare models by cross-validation.", source.imports(), cells, table)


def classifier_script(
    data: Dataset, split: Split, model: str, values: Mapping[str, Any], seed: int, components: int | None = None
) -> Script:
    """One model on one split. It does not use weights."""
    data = data.only([name for name, role in data.roles.items() if role is not Role.WEIGHT])
    source, side, name = Source(), np.full(len(data), "unused", object), free_name("side", data.roles)
    side[split.train], side[split.test] = "train", "test"
    table, code = _table(data, {name: pd.Categorical(side)}, data.classes.index(data.positive), source)
    sides = "\n".join(f'{side} = np.flatnonzero(table[{literal(name)}] == "{side}")' for side in ("train", "test"))
    pipeline = models.build_pipeline(data, model, values, seed, components)
    cells: list[Cell] = [
        ("The cleaned table, and its split", f"{code}\n{sides}"),
        (
            "The model. Every step is inside the pipeline, so it learns from training rows only",
            source.assign("model", pipeline),
        ),
        ("Scoring", _scoring(data, source)),
        ("Fit, and test", _ONE_SPLIT),
    ]
    return Script(
        "classifier", f"{MODELS[model].name}, tested on rows it has not seen.", source.imports(), cells, table
    )


def _table(data: Dataset, extras: dict[str, Any], positive: int, source: Source) -> tuple[pd.DataFrame, str]:
    """The table to ship, and code that makes X and y of it. Dates among the features are days since 1970."""
    target, index = str(data.target), data.frame.index
    named = [name for name, role in data.roles.items() if role in (Role.IDENTIFIER, Role.GROUP, Role.TARGET)]
    numbers = pd.Series(index + 1, index, name=free_name("row", data.roles))
    table = pd.concat([numbers, data.X, data.frame[named], pd.DataFrame(extras, index)], axis=1)
    lines = [reading(table, source), f"X = table.drop(columns={source.of([numbers.name, *named, *extras])})"]
    if labels := [name for name in data.features if data.kinds[name] is Kind.CATEGORY]:
        each = "n for n, name in enumerate(X)" if models.is_wide(data) else "name for name in X"
        lines += [source.assign("labels", labels), f"numbers = [{each} if name not in labels]"]
        source.know("numbers", models.number_columns(data))
    if not data.classes:
        return table, "\n".join([*lines, f"y = table[{literal(target)}].to_numpy(float)"])
    lines += [
        f"\nCLASSES = {source.of(data.classes, taken=10)}",
        f"POSITIVE = CLASSES.index({literal(data.classes[positive])})",
        f"y = pd.Index(CLASSES).get_indexer(table[{literal(target)}])",
    ]
    return table, "\n".join(lines)


def _fold_columns(design: Design) -> dict[str, np.ndarray]:
    """For each repeat, the fold in which each row is tested: 0 if it only trains, and -1 if it is locked away."""
    k, numbers = design.plan.folds, np.zeros((design.plan.repeats, len(design.data)), int)
    numbers[:, design.lock().test] = -1
    for number, split in enumerate(design.folds().splits):
        numbers[number // k, split.test] = number % k + 1
    names = ["fold"] if len(numbers) == 1 else [f"fold in repeat {n + 1}" for n in range(len(numbers))]
    return {free_name(name, design.data.roles): column for name, column in zip(names, numbers, strict=True)}


def _folds(design: Design, columns: list[str], source: Source) -> str:
    plan, lines = design.plan, []
    train = "fold < number" if plan.scheme == "time" else "fold != number"
    if plan.scheme == "time":
        lines.append("# Each period is predicted from those before it. Period 0 is never tested.")
    if plan.locked:
        lines.append(f"is_locked = table[{literal(columns[0])}] == -1  # the test set, which no fold sees")
        train = f"({train}) & ~is_locked"
    return "\n".join(
        [
            *lines,
            "folds = [",
            f"    (np.flatnonzero({train}), np.flatnonzero(fold == number))",
            f"    for _, fold in table[{source.of(columns, 4)}].items()",
            f"    for number in range(1, {plan.folds + 1})",
            "]",
        ]
    )


def _shared_steps(learners: list[BaseEstimator], source: Source) -> list[str]:
    """An assignment for each preparing or selecting step, so that it is written once."""
    written: dict[str, str] = {}
    for learner in learners:
        for name, step in getattr(learner, "estimator", learner).steps[:-1]:
            is_scaled = name == "prepare" and "scale" in step.transformers[0][1].named_steps
            if (variable := name + "_and_scale" * is_scaled) not in written:
                written[variable] = source.assign(variable, step)
    return list(written.values())


def _fit(design: Design, keys: Sequence[str], source: Source) -> str:
    plan, lines = design.plan, []
    source.need("sklearn.base", "clone")
    limits = {MODELS[key].name: most for key in keys if (most := MODELS[key].most_rows) and most < len(design.data)}
    if limits:
        lines += [
            f"most = {source.of(limits, 4, 7)}.get(name, len(rows))",
            "if len(rows) > most:  # too slow for them all",
            f"    rows = np.sort(np.random.default_rng({plan.seed}).choice(rows, most, replace=False))",
        ]
    if is_weighted(design):
        lines.append("share = weights[rows]")
        if plan.balanced:
            lines += [
                f"if name != {literal(MODELS[DUMMY].name)}:  # give every class the same total weight",
                "    share = share / np.bincount(y[rows], share)[y[rows]]",
            ]
        lines.append('options = {"model__sample_weight": share / share.mean()}')
        if unable := [MODELS[key].name for key in keys if not takes_weights(design, key)]:
            lines += [f"if name in {source.of(unable, 4, 11)}:  # it takes no weights", "    options = {}"]
    ties = _pass_ties(design, source)
    if ties and not is_weighted(design):
        lines.append("options = {}")
    lines += ties
    options = ", **options" if ties or is_weighted(design) else ""
    lines.append(f"return clone(models[name]).fit(X.iloc[rows], y[rows]{options})")
    return "def fit(name, rows):\n" + "".join(f"    {line}\n" for line in lines)


def _pass_ties(design: Design, source: Source) -> list[str]:
    """Lines that hand the groups or times to whatever draws folds of its own."""
    lines = []
    for name in design.ties() if design.plan.tuned else ():
        source.need("sklearn.model_selection", "GridSearchCV")
        lines += ["if isinstance(models[name], GridSearchCV):", f'    options["groups"] = {name}[rows]']
    for tie in selector_ties(design):
        lines += [
            f"if name != {literal(MODELS[DUMMY].name)}:  # the selector's own folds honour them too",
            f'    options["select__{tie}"] = {tie}[rows]',
        ]
    return lines


def _scoring(data: Dataset, source: Source) -> str:
    """The templates, with weights only if the table has them."""
    source.need("sklearn", "metrics")
    if data.classes:
        source.need("sklearn.dummy", "DummyClassifier")
    parts = (_PREDICT_CLASSES, _SCORE_CLASSES) if data.classes else (_PREDICT_NUMBERS, _SCORE_NUMBERS)
    code = "\n\n\n".join(part.strip() for part in parts)
    if data.column_for(Role.WEIGHT):
        blanks = {
            "FOLD_WEIGHT": ", sample_weight=fold.weight",
            "WEIGHT": ", weight=weights[rows]",
            "OPTIONS": 'options = {"sample_weight": predictions.weight}',
        }
    else:
        blanks = dict.fromkeys(["FOLD_WEIGHT", "WEIGHT", "    OPTIONS\n", ", **options"], "")
    for blank, text in blanks.items():
        code = code.replace(blank, text)
    return code
