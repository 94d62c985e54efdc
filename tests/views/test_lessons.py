import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from components.lessons.course import Place
from components.lessons.format import TRACKS, Lesson, Step, read_lesson, track
from driving.tables import MARKUP, clinic, csv
from ml import DataError

PLACES = [Place(key, track(key), number + 1) for key in TRACKS for number in range(len(track(key).steps))]
HEAD = 'format = "ml-lectern-lesson"\nversion = 1\ntitle = "Mine"\n'


@pytest.mark.parametrize("place", PLACES, ids=lambda place: f"{place.key}-{place.number}")
def test_each_step_opens_with_a_chart_its_controls_and_no_error(tab, place):
    step = place.step
    tab.open(step.page, place.query, present="true")
    assert tab.charts
    assert not tab.errors + tab.notices
    assert step.text in tab.text
    assert bool(step.question) == bool(step.answer)
    assert {key: tab.app.query_params[key] for key in step.settings}.keys() == step.settings.keys()
    widgets = {widget.key for widget in tab.widgets}
    assert {key for key in widgets if not key.startswith("vote-")} - {"present"} == set(step.controls) - {"dataset"}


def test_the_two_tracks_have_a_step_for_each_row_of_their_lecture():
    assert [len(track(key).steps) for key in TRACKS] == [46, 33]


def test_next_and_previous_open_steps_with_just_their_own_settings(tab):
    tab.upload(csv(clinic())).open("regression", PLACES[2].query, slope=-2)
    assert tab.press("Next").query == {"view": "descent", "lesson": "introduction", "at": "4"}
    assert "Motor Trend cars" in tab.text
    assert "slope" not in tab.press("Previous").query
    assert PLACES[2].step.answer not in tab.text
    assert PLACES[2].step.answer in tab.press("Show the answer").text
    assert "lesson" not in tab.press("End lesson").query


def test_the_page_keeps_its_finding_back_until_the_class_has_guessed_or_tried(tab):
    [place] = [place for place in PLACES if place.step.question == "How often is each row tested?"]
    assert "exactly once" not in tab.open(place.step.page, place.query, present="true").text
    assert "Every row is tested exactly once" in tab.set("folds", 4).text
    assert "Every row is tested exactly once" in tab.open(place.step.page, place.query).press("Show the answer").text


def test_steps_are_found_by_topic(tab):
    assert re.search(r"\b[1-5] steps? mentions? “Kernel TRICK”", tab.open("lessons", topic="Kernel TRICK").text)
    assert "0 steps mention" in tab.set("topic", "astrology").text


def test_a_lesson_saved_in_format_1_opens_and_its_text_stays_text(tab):
    tab.open("lessons").give(
        "Open a lesson",
        (Path(__file__).parents[1] / "compatibility/releases/0.1.0/lessons/markup.toml").read_bytes(),
        "mine.toml",
    )
    assert "2 steps, kept only while you are here" in tab.text
    tab.open("trees", lesson="mine", at=1, answer="true")
    assert f"{MARKUP} <script>alert(1)</script>" in tab.text
    assert tab.press("Next").query == {"models": ["logistic", "tree"], "folds": "3", "lesson": "mine", "at": "2"}


def test_the_add_step_form_keeps_its_text_after_an_error_and_clears_after_success(tab):
    def get_field(label):
        return next(field for field in [*tab.app.text_input, *tab.app.text_area] if field.label.startswith(label))

    def submit(choice_count):
        get_field("Choices").set_value("a\n" * choice_count)
        tab.app.session_state["sharing"] = True
        tab.press("Add to my lesson")

    tab.app.session_state["sharing"] = True
    tab.open("perceptron")
    get_field("Title").set_value("Draft")
    submit(9)
    assert "8 choices" in tab.errors
    assert get_field("Title").value == "Draft"
    submit(2)
    assert get_field("Title").value == ""
    assert "Your lesson has 1 step" in tab.app.success[0].value


def test_opening_a_lesson_cannot_make_one_too_long_to_open_again(tab):
    for title in "ab":
        content = Lesson(title, (Step(title, "svm"),) * 251).to_toml().encode()
        tab.open("lessons", topic="astrology").give("Open a lesson", content, "lesson.toml")
    assert "With your 251 steps, the lesson would have more than 500" in tab.notices


def test_a_link_to_a_lesson_that_is_not_here_says_so(tab):
    assert "lesson that is not here" in tab.open("trees", lesson="mine", at=3).notices
    assert tab.charts


texts = st.text(max_size=30)


@given(texts, st.dictionaries(texts.map("k".__add__), st.lists(texts, max_size=2), max_size=3))
def test_any_lesson_reads_back_as_it_was_written(text, settings):
    lesson = Lesson(text, (Step(text or "t", "svm", settings, [text], text, text, [text, "b"], text),))
    assert read_lesson(lesson.to_toml().encode()) == lesson


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not a lesson"),
        ("title = ", "not valid TOML"),
        (HEAD.replace("1", "2"), "format version 2"),
        (HEAD + "[[steps]]", "no “steps”"),
        (HEAD + '[[step]]\ntitle = "a"', "Step 1 of the lesson needs a title and a page"),
        (HEAD + '[[step]]\ntitle = "a"\npage = "../app"', "names the page “../app”"),
        (HEAD + '[[step]]\ntitle = "a"\npage = "svm"\ntxt = "b"', "has “txt”"),
        (HEAD + '[[step]]\ntitle = 3\npage = "svm"', "text in quotes for “title”"),
        (HEAD + '[[step]]\ntitle = "a"\npage = "svm"\nchoices = "b"', "list of texts for “choices”"),
        ("#" * 1_000_001, "over 1 MB"),
    ],
    ids=range(10),
)
def test_a_bad_lesson_names_its_fault(content, cause):
    with pytest.raises(DataError, match=re.escape(cause)):
        read_lesson(content.encode())


def test_a_lesson_saved_by_notepad_reads_the_same():
    lesson = track(TRACKS[1])
    assert read_lesson(lesson.to_toml().replace("\n", "\r\n").encode("utf-8-sig")) == lesson
