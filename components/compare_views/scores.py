"""Which model is best, and whether any is better than chance."""

import streamlit as st

from components import layout, stage
from components.chart import chart
from components.compare_views.contest import Contest, show_scores
from components.controls import control, write
from components.figures import standings as figures
from components.jobs import run_all
from components.navigation import file_of, query
from components.text import plain
from ml.evaluation.chance import MIN_UNIT_COUNT
from ml.evaluation.permutation import manner_of_shuffling, permutation_test, shuffled_scores
from ml.evaluation.standings import TOO_FEW_CASES, in_a_sentence
from ml.export.methods import interval_method, splitting, tuning_choices
from ml.models import DUMMY, MODELS
from ml.settings import scale
from ml.wording import amount, count

SHUFFLES = scale("shuffles", "Shuffles", 0, (0, 19, 99, 199, 999), help="Each is a whole cross-validation.")
_SHUFFLES_A_JOB = 10


def show_standings(contest: Contest) -> list[str]:
    standings, design = contest.standings, contest.design
    layout.lead(standings.summary, contest.omission, contest.data)
    chart(figures.intervals(standings), "intervals", height=0.58)
    show_scores({model: standings.scores[model] for model in standings.order})
    best = standings.ranked[0]
    label, settings = f"Predict with {in_a_sentence(MODELS[best].name)}", query() | {"model": [best], "view": ["case"]}
    st.page_link(file_of("predict"), label=plain(label), icon=":material/arrow_forward:", query_params=settings)
    tuned = [
        f"{MODELS[key].name} chose {tuning_choices(each)}."
        for key, each in standings.predictions.items()
        if each.chosen
    ]
    return [
        *[f"The positive class is “{contest.data.positive}”." for _ in contest.data.classes[:1]],
        f"{len(design.lock().train):,} rows, {splitting(design)}.",
        f"Intervals: {interval_method(design, standings.predictions[DUMMY])}.",
        "The best of several scores is a little optimistic; a locked test set is not.",
        *tuned,
    ]


def show_chance(contest: Contest) -> list[str]:
    standings, design, model = contest.standings, contest.design, contest.choose_model()
    with stage.sidebar():
        shuffles = control(SHUFFLES)
    name = MODELS[model].name
    if not shuffles:
        layout.lead(standings.summary_of_chance, "The permutation test supposes less, and takes longer.", contest.data)
        chart(figures.over_chance(standings), "chance", height=0.8)
        st.button(
            plain(f"Run the permutation test on {in_a_sentence(name)}"),
            on_click=write,
            args=(SHUFFLES, 99),
            type="primary",
        )
        return [
            "The intervals are from the bootstrap, and hold for all the models at once.",
            *[f"With fewer than {MIN_UNIT_COUNT} independent cases there is no interval."]
            * (standings.main_estimates[model].unit_count < MIN_UNIT_COUNT),
        ]

    stop = stage.sidebar().empty()
    stop.button("Stop", on_click=write, args=(SHUFFLES, 0), icon=":material/stop:")
    parts = (range(start, min(start + _SHUFFLES_A_JOB, shuffles)) for start in range(0, shuffles, _SHUFFLES_A_JOB))
    calls = [(design, model, standings.positive, numbers) for numbers in parts]
    shuffled = [scores for part in run_all(shuffled_scores, calls, pace="long", doing="Shuffling") for scores in part]
    stop.empty()
    test = permutation_test(standings.scores[model][standings.metric], shuffled, standings.metric)
    verdict = "better than chance" if test.beats_chance else standings.nonsignificant_verdict
    verb = "has" if verdict == TOO_FEW_CASES else "is"
    as_good = f"{test.as_good} of {count(len(test.shuffled), 'shuffle')} of the target scored as well"
    layout.lead(f"{name} {verb} {verdict}: {as_good}, so p = {amount(test.p, 2)}.", "", contest.data)
    chart(figures.shuffles(test, standings.metric), "shuffles")
    return [
        f"The target is shuffled {manner_of_shuffling(design)}, and the whole cross-validation is run again.",
        "p is for this model alone: if you chose it for its score, multiply p by the number of models.",
    ]
