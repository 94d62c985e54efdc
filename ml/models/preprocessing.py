"""Turn a table's features into finite numbers: imputation, encoding and scaling, all fitted on training rows."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler, TargetEncoder

from ..data import Dataset, Kind
from ..wording import amount, count, listing
from .units import UnitNormaliser, has_extreme_units

MAX_ONE_HOT_LABELS = 20  # a category with more is target-encoded
TARGET_ENCODING_FOLDS = 5

type Step = tuple[str, BaseEstimator]


@dataclass(frozen=True)
class Column:
    """One column of the preprocessed matrix."""

    feature: str
    label: str | None = None  # the label for which it is 1, if it is one-hot encoded
    encoding: str = ""  # what it estimates, if it is target-encoded
    offset: float = field(default=0, compare=False)  # the feature is offset + unit * column
    unit: float = field(default=1, compare=False)
    is_date: bool = field(default=False, compare=False)  # the feature is then in days since 1970

    def __str__(self) -> str:
        if self.encoding:
            return f"{self.feature} ({self.encoding})"
        return self.feature if self.label is None else f"{self.feature} = {self.label}"

    @property
    def axis_title(self) -> str:
        """The name, with any change of origin or unit."""
        title = f"{self} {'−' if self.offset > 0 else '+'} {amount(abs(self.offset), 15)}" if self.offset else str(self)
        return title if self.unit == 1 else f"{title}, in units of {amount(self.unit)}"


@dataclass(frozen=True)
class FittedPreprocessing:
    pipeline: Pipeline
    columns: list[Column]
    training_X: np.ndarray  # unlike `pipeline.transform` of the same rows, its target encoding is cross-fitted


def build_preprocessing_steps(data: Dataset, scaled: bool = True) -> list[Step]:
    """Return the steps that turn `data.X` into numbers with no missing values."""
    one_hot, target_encoded = split_categories(data)
    steps: list[Step] = [("unname", FunctionTransformer(np.asarray))] if is_wide(data) else []
    steps.append(("fill", SimpleImputer(strategy="median", keep_empty_features=True)))
    if has_extreme_units(data.X.drop(columns=one_hot + target_encoded).to_numpy(float)):
        steps.append(("units", UnitNormaliser()))
    if scaled:
        steps.append(("scale", StandardScaler()))
    parts: list[tuple[str, BaseEstimator, list[str] | list[int]]] = []
    if one_hot:
        parts.append(("labels", OneHotEncoder(handle_unknown="ignore", sparse_output=False), one_hot))
    if target_encoded:
        folds = KFold(TARGET_ENCODING_FOLDS, shuffle=True, random_state=0)
        encoder = TargetEncoder(target_type="auto" if data.classes else "continuous", cv=folds)
        parts.append(("many_labels", Pipeline([("encode", encoder), ("scale", StandardScaler())]), target_encoded))
    return (
        [("prepare", ColumnTransformer([("numbers", Pipeline(steps), number_columns(data)), *parts]))]
        if parts
        else steps
    )


def fit_preprocessing(data: Dataset, train: np.ndarray, scaled: bool = True) -> FittedPreprocessing:
    pipeline = Pipeline(build_preprocessing_steps(data, scaled))
    training_X = pipeline.fit_transform(data.X.iloc[train], data.y[train])
    return FittedPreprocessing(pipeline, _list_columns(data, pipeline), training_X)


def preprocess(data: Dataset, train: np.ndarray | None = None, scaled: bool = True) -> tuple[np.ndarray, list[Column]]:
    """Return every row of `data`, preprocessed by steps that were fitted on the rows `train`, and the columns."""
    train = np.arange(len(data)) if train is None else train
    fitted, others = fit_preprocessing(data, train, scaled), np.setdiff1d(np.arange(len(data)), train)
    X = np.empty((len(data), len(fitted.columns)))
    X[train] = fitted.training_X
    if len(others):
        X[others] = fitted.pipeline.transform(data.X.iloc[others])
    return X, fitted.columns


def split_categories(data: Dataset) -> tuple[list[str], list[str]]:
    """Return the categorical features that are one-hot encoded, and those that are target-encoded."""
    label_counts = {name: len(dtype.categories) for name, dtype in data.frame.dtypes.items() if dtype == "category"}
    names = [name for name in data.features if name in label_counts]
    return (
        [name for name in names if label_counts[name] <= MAX_ONE_HOT_LABELS],
        [name for name in names if label_counts[name] > MAX_ONE_HOT_LABELS],
    )


def is_wide(data: Dataset) -> bool:
    """scikit-learn finds and checks named columns one by one, in a time that grows as the square of their number."""
    return len(data.features) > 500


def number_columns(data: Dataset) -> list[str] | list[int]:
    """Return the numeric features by name, or in a wide table by index."""
    indices = [index for index, name in enumerate(data.features) if data.kinds[name] is not Kind.CATEGORY]
    return indices if is_wide(data) else [data.features[index] for index in indices]


def describe_preprocessing(data: Dataset) -> list[str]:
    """Return what preprocessing does to `data`, to be stated beside its results."""
    one_hot, target_encoded = split_categories(data)
    notes = [f"Each label of {listing(one_hot)} counts as a 0/1 column."] if one_hot else []
    if target_encoded:
        notes.append(
            f"With over {MAX_ONE_HOT_LABELS} labels, {listing(target_encoded)} is target-encoded: a label stands for "
            f"its mean target in other training rows (cross-fitted on {TARGET_ENCODING_FOLDS} folds)."
        )
    is_missing = data.frame[data.features].isna().to_numpy()
    if missing_count := int(is_missing[:, [data.kinds[name] is not Kind.CATEGORY for name in data.features]].sum()):
        notes.append(f"Filled {count(missing_count, 'missing number')} with the training rows' median.")
    return notes + ([data.selector.describe(len(data.features))] if data.selector else [])


def _list_columns(data: Dataset, pipeline: Pipeline) -> list[Column]:
    parts = pipeline["prepare"].named_transformers_ if "prepare" in pipeline.named_steps else {"numbers": pipeline}
    columns = [
        Column(name, is_date=data.kinds[name] is Kind.DATE)
        for name in data.features
        if data.kinds[name] is not Kind.CATEGORY
    ]
    if units := parts["numbers"].named_steps.get("units"):
        conversions = zip(columns, units.offset_.tolist(), units.unit_.tolist(), strict=True)
        columns = [replace(column, offset=offset, unit=unit) for column, offset, unit in conversions]
    if encoder := parts.get("labels"):
        for name, labels in zip(encoder.feature_names_in_, encoder.categories_, strict=True):
            columns += [Column(name, "(missing)" if pd.isna(label) else label) for label in labels]
    if "many_labels" in parts:
        encoder = parts["many_labels"]["encode"]
        classes = [data.classes[code] for code in encoder.classes_] if encoder.target_type_ == "multiclass" else [""]
        encodings = [f"target-encoded{f', {label}' if label else ''}" for label in classes]
        columns += [Column(name, encoding=encoding) for name in encoder.feature_names_in_ for encoding in encodings]
    return columns
