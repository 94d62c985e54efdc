"""What the pages that show clusters share: the choice of k, and the table of profiles."""

import numpy as np
import streamlit as st

from components import stage
from components.controls import control, seed, write
from components.jobs import pace_for, run
from components.number_table import show_number_table
from ml.clustering import quality
from ml.clustering.partitions import MOST_CLUSTERS, Partitions, partition_table
from ml.clustering.table import Clustered
from ml.data import Dataset
from ml.settings import Number

_INDIRECT_KEYS = ("height", "sweep")  # URL keys that also determine k
_CARRIED_K = "carried k"


def choose_k(most: int = MOST_CLUSTERS, default: int = 3, least: int = 2) -> int:
    if most <= least:
        return most
    setting = build_k_setting(most, default, least)
    state, carried_k = st.session_state.pop(_CARRIED_K, (None, 0))
    if state == _get_k_state() and carried_k >= least:
        write(setting, min(carried_k, most))
        for key in _INDIRECT_KEYS:
            st.query_params.pop(key, None)
    with stage.sidebar():
        return control(setting, resets=_INDIRECT_KEYS)


def build_k_setting(max_k: int, default: int = 3, min_k: int = 2) -> Number[int]:
    return Number("k", "Clusters, k", min(max(default, min_k), max_k), min_k, max_k, 1)


def carry_k(k: int) -> None:
    """Pass on a k that was chosen indirectly, by a height or on a curve, to the next view that asks for k."""
    st.session_state[_CARRIED_K] = _get_k_state(), k


def _get_k_state() -> tuple[str | None, ...]:
    """Return what must be unchanged for a carried k to apply, so that it never overrides a link or a lesson."""
    return st.session_state.get("page"), *(st.query_params.get(key) for key in ("k", *_INDIRECT_KEYS, "lesson", "at"))


def partitioned(data: Dataset, rescaling: str, ks: range, starts: int) -> Partitions:
    pace = pace_for(len(data) * len(data.features) * len(ks) * starts, 0, 5e7)
    return run(partition_table, data, rescaling, ks, starts, seed(), pace=pace, doing="Clustering")


def say_first_look(first: Clustered) -> None:
    stage.notice(f"This is a first look, from {len(first.sample):,} rows. The larger tree is on its way.")


def show_profiles(data: Dataset, labels: np.ndarray) -> None:
    st.subheader("Cluster profiles, in the table's own units", anchor=False)
    show_number_table(run(quality.profiles, data, labels, pace="inline"))
    if 1 < len(data.classes) < len(data):
        st.dataframe(quality.against_classes(data, labels), width="content")
