"""A methods paragraph, written from the pipelines that ran."""

from collections import Counter

from sklearn.base import BaseEstimator

from ..data import Role
from ..evaluation.design import Design
from ..evaluation.scoring import METRICS, Predictions, describe_one_class_folds, is_ranked_across_folds
from ..evaluation.splits import describe_duplicates
from ..evaluation.standings import Standings, in_a_sentence
from ..evaluation.training import INNER_FOLDS, learner_for, main_metric, selector_for, selector_ties
from ..evaluation.uncertainty import LEVEL, resamples_for, widening
from ..evaluation.units import compute_serial_factor, compute_units
from ..models import DUMMY, MODELS
from ..models.preprocessing import MAX_ONE_HOT_LABELS, TARGET_ENCODING_FOLDS, split_categories
from ..wording import count, listing
from .script import versions
from .source import Source


def methods(standings: Standings, looks: int = 0) -> str:
    design = standings.design
    used = ", ".join(f"{name} {version}" for name, version in versions().items())
    sentences = [
        *_data(standings),
        *_validation(design, looks),
        *_preparation(design, standings.ranked),
        *_models(standings),
        *_scoring(standings),
        *design.data.notes,
        *(note for predictions in standings.predictions.values() for note in predictions.notes),
        f"The seed was {design.plan.seed}. Software: {used}.",
    ]
    return " ".join(dict.fromkeys(sentences))


def splitting(design: Design) -> str:
    plan = design.plan
    kind = {"stratified": "stratified ", "grouped": "grouped ", "time": "time-ordered "}.get(str(plan.scheme), "")
    return f"{kind}{plan.folds}-fold cross-validation" + f", repeated {plan.repeats} times" * (plan.repeats > 1)


def interval_method(design: Design, predictions: Predictions) -> str:
    return (
        f"{LEVEL:.0%} t intervals from a bootstrap of the held-out {compute_units(design)[1]} "
        f"({resamples_for(predictions):,} resamples), with the variance multiplied by {widening(design):.2f} for the "
        "dependence between folds"
    )


def tuning_choices(predictions: Predictions) -> str:
    """What the folds settled on, the commonest first."""
    choices = Counter(", ".join(f"{name}={value}" for name, value in fold.items()) for fold in predictions.chosen)
    return "; ".join(f"{choice} in {count(folds, 'fold')}" for choice, folds in choices.most_common())


def _data(standings: Standings) -> list[str]:
    data = standings.design.data
    size = f"{count(len(data.features), 'feature')} of {count(len(data), 'row')}"
    sentences = [f"We predicted “{data.target}” from {size}."]
    if data.classes:
        sentences.append(
            f"Of its {len(data.classes)} classes, “{data.classes[standings.positive]}” was the positive one."
        )
    return sentences + ["As a check, the target was first shuffled at random."] * standings.design.plan.shuffled


def _validation(design: Design, looks: int) -> list[str]:
    data, plan, sentences = design.data, design.plan, []
    if plan.locked:
        sentences.append(
            f"A test set of {count(len(design.lock().test), 'row')} was kept out of the comparison; "
            f"it has been looked at {count(looks, 'time')}."
        )
    group, time = data.column_for(Role.GROUP), data.column_for(Role.TIME)
    detail = {
        "grouped": f", with all rows of one “{group}” in the same fold",
        "time": f", predicting each period{f' of “{time}”' if time else ''} from those before it",
    }.get(str(plan.scheme), "")
    sentences.append(f"All models were assessed on the same folds of {splitting(design)}{detail}.")
    sentences += describe_duplicates(data)
    if ignored := [name for name, scheme in [(group, "grouped"), (time, "time")] if name and plan.scheme != scheme]:
        sentences.append(f"The folds took no account of {listing(ignored)}.")
    if weight := data.column_for(Role.WEIGHT):
        sentences.append(f"Rows were weighted by “{weight}” in fitting and in scoring.")
    return sentences + ["In fitting, each class was given the same total weight."] * plan.balanced


def _preparation(design: Design, keys: list[str]) -> list[str]:
    data, steps = design.data, []
    if data.frame[data.numeric_features].isna().any(axis=None):
        steps.append("missing numbers were filled with the median")
    one_hot, target_encoded = split_categories(data)
    if one_hot:
        steps.append(f"categories of up to {MAX_ONE_HOT_LABELS} labels were one-hot encoded")
    if target_encoded:
        steps.append(f"{listing(target_encoded)} was target-encoded, cross-fitted on {TARGET_ENCODING_FOLDS} folds")
    if data.numeric_features and (scaled := [in_a_sentence(MODELS[key].name) for key in keys if MODELS[key].scaled]):
        steps.append(f"numbers were standardised (for {', '.join(scaled)})")
    if recipe := design.plan.selection:
        method = recipe.name + "".join(f", on inner folds that honoured the {tie}" for tie in selector_ties(design))
        steps.append(f"the selector {Source().flat(selector_for(design))} kept {recipe.amount} ({method})")
    elif design.plan.keep_best:
        steps.append(f"the {count(design.plan.keep_best, 'column')} of highest F statistic were kept")
    return [f"Using only each fold's training rows, {'; '.join(steps)}."] if steps else []


def _models(standings: Standings) -> list[str]:
    design, keys = standings.design, standings.order
    learners = {key: learner_for(design, key) for key in keys}
    described = [f"{in_a_sentence(MODELS[key].name)}, {_estimator(learners[key])}" for key in keys]
    sentences = [f"The models were: {'; '.join(described)}."]
    if not (tuned := [key for key in keys if standings.predictions[key].chosen]):
        return [*sentences, "No setting was tuned."]
    metric = in_a_sentence(METRICS[main_metric(design.data.classes)].name)
    unweighted = "unweighted " * bool(design.data.column_for(Role.WEIGHT))
    sentences.append(f"Settings were tuned for {unweighted}{metric} on {INNER_FOLDS} inner folds of each training set.")
    for key in tuned:
        grid = ", ".join(f"{name} in {values}" for name, values in MODELS[key].grid.items())
        sentences.append(f"{MODELS[key].name} tried {grid}, and chose {tuning_choices(standings.predictions[key])}.")
    return sentences


def _estimator(learner: BaseEstimator) -> str:
    return Source().flat(getattr(learner, "estimator", learner)[-1])


def _scoring(standings: Standings) -> list[str]:
    design = standings.design
    held_out = standings.predictions[DUMMY]
    is_averaged = bool(design.data.classes) and not is_ranked_across_folds(held_out, "auc", standings.positive)
    ranks = ", except AUC and average precision, which were averaged over the folds" * is_averaged
    serial = ", times 1 + 2r for the target's autocorrelation r between blocks" * (compute_serial_factor(design) > 1)
    if design.data.classes:
        scale = (
            "Each was extended to contain Wilson's interval at Kish's effective sample size; that of log loss was "
            "computed on the log scale, with an allowance for unobserved errors."
        )
        chance = "with guessing (with at least the standard error of guessing at the effective sample size)"
    else:
        scale = "They were computed on the log scale, with a normal-theory minimum width at the effective sample size."
        chance = "with the dummy (by the log ratio of their RMSEs)"
    return [
        f"Scores were computed from the pooled held-out predictions{ranks}.",
        *describe_one_class_folds(held_out, standings.positive),
        f"Confidence intervals are {interval_method(design, held_out)}.",
        "That factor is a heuristic: 1 + k / (k − 1) for k folds, adapted from the corrected resampled t test of "
        f"Nadeau and Bengio (2003){serial}.",
        scale,
        f"Models were compared with each other, and {chance}, on the same resamples, by t intervals with "
        "Bonferroni's correction.",
        *standings.sample_size_notes,
    ]
