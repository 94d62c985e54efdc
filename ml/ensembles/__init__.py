"""Many weak models that make a strong one: by voting, resampling, reweighting, or fitting what is left."""

from .adaboost import Boosting, adaboost, boost
from .ensemble import Ensemble, History, history, within_reach
from .forests import ForestStudy, forest_study, m_choices, out_of_bag_curve, usual_m
from .gradient import Descent, descent
from .methods import METHODS, method_history
from .rule_list import RuleList, forest_score, rule_list
from .voting import majority_accuracy, sample_votes

__all__ = [
    "METHODS",
    "Boosting",
    "Descent",
    "Ensemble",
    "ForestStudy",
    "History",
    "RuleList",
    "adaboost",
    "boost",
    "descent",
    "forest_score",
    "forest_study",
    "history",
    "m_choices",
    "majority_accuracy",
    "method_history",
    "out_of_bag_curve",
    "rule_list",
    "sample_votes",
    "usual_m",
    "within_reach",
]
