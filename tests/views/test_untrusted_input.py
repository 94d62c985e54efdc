"""Any lesson file or link gives a result or a DataError. `Tab` fails on any other exception."""

import json
import re
from contextlib import suppress
from pathlib import Path

import pytest
import tomli_w
from hypothesis import example, given, settings
from hypothesis import strategies as st

from components.lessons import bounded_toml
from components.lessons.course import Place
from components.lessons.format import OWN_KEYS, Lesson, Step, read_lesson
from components.navigation import DATA_KEYS, FOLLOWING
from driving.headless import Tab
from ml import DataError

HEADER = 'format = "ml-lectern-lesson"\nversion = 1\ntitle = "Mine"\n'
STEP = HEADER + '[[step]]\ntitle = "a"\npage = "svm"\n'
PAGES = ("perceptron", "metrics", "trees", "distances", "lessons")
LINKS_PATH = Path(__file__).parents[1] / "compatibility/releases/0.1.0/links.jsonl"
RELEASED_LINKS = [
    link for link in map(json.loads, LINKS_PATH.read_text(encoding="utf-8").splitlines()) if link["page"] in PAGES
]
EXTREME_VALUES = ["", "0", "-1", "1", "true", "1e999", "9" * 400, "9" * 5000, "[" * 5000, "{}", "[]", "\0", "٣", "a:b"]
EXTREME_VALUES += ["introduction", "mine", "class", "upload", "edited-", "iris", f'["x1", [], {"9" * 400}, null]']
TOML_TOKENS = ['"', "'", '"""', "'''", "\\", "#", "\n", ".", "=", ",", "[", "]", "{", "}", "a", "1", "0x", "settings"]

values = st.sampled_from(EXTREME_VALUES) | st.text(max_size=5)
toml_values = st.recursive(
    st.text(max_size=5) | st.integers() | st.floats() | st.booleans() | st.datetimes(),
    lambda children: st.lists(children, max_size=3) | st.dictionaries(st.text(max_size=3), children, max_size=3),
    max_leaves=6,
)


@st.composite
def generate_links(draw):
    link = draw(st.sampled_from(RELEASED_LINKS))
    keys = st.sampled_from(sorted({*link["settings"], *DATA_KEYS, *OWN_KEYS, FOLLOWING}))
    return link["page"], link["query"] | draw(st.dictionaries(keys, st.lists(values, min_size=1, max_size=2)))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (HEADER + "a." * 50_000 + "a = 1", "dotted key of more than 8 parts"),
        (HEADER + "".join(f"k{index}" + ".a" * 900 + " = 1\n" for index in range(500)), "dotted key"),
        (HEADER + "[" + "'a' . " * 20_000 + "a]", "dotted key"),
        (STEP + 'text = """a""""\nsettings' + '."#"' * 8 + " = 1", "dotted key"),
        (STEP + "settings = " + "{a = " * 9 + "1" + "}" * 9, "nested more than 8 deep"),
        (HEADER + "a = " + "[" * 100_000, "nested more than 8 deep"),
        (HEADER + "".join(f"[k{index}.a.a.a]\n" for index in range(20_000)), "more than 50,000"),
        (HEADER.replace("1", "0x" + "f" * 5000), "more than 1,000 characters"),
        (STEP + "settings = { c = 0x" + "f" * 5000 + " }", "more than 1,000 characters"),
        (HEADER + 'a = "' + '\\"' * 400_000, "not valid TOML"),
    ],
    ids=range(10),
)
def test_a_lesson_past_a_limit_is_refused_and_the_limit_is_named(content, cause):
    with pytest.raises(DataError, match=re.escape(cause)):
        read_lesson(content.encode())


@given(st.lists(st.sampled_from(TOML_TOKENS)).map("".join), st.booleans())
def test_strings_are_exempt_from_the_limits_and_hide_nothing_after_them(text, is_multiline):
    document = {"text": text + "[.{" * 20 + text}
    content = tomli_w.dumps(document, multiline_strings=is_multiline)
    assert bounded_toml.parse_toml(content.encode()) == document
    with pytest.raises(DataError, match="dotted key"):
        bounded_toml.parse_toml(f"{content}{'a.' * 8}a = 1".encode())


def assert_is_refused_or_round_trips(content):
    lesson = None
    with suppress(DataError):
        lesson = read_lesson(content)
    assert lesson is None or read_lesson(lesson.to_toml().encode()) == lesson


@settings(max_examples=200)
@given(st.binary() | st.lists(st.sampled_from(TOML_TOKENS)).map(lambda tokens: "".join([STEP, *tokens]).encode()))
def test_any_bytes_give_a_lesson_or_a_data_error(content):
    assert_is_refused_or_round_trips(content)


@settings(max_examples=200)
@given(st.sampled_from(["format", "version", "step", *Step.__dataclass_fields__]), toml_values)
@example("title", "")
def test_any_value_of_any_key_gives_a_lesson_or_a_data_error(key, value):
    step = {"title": "a", "page": "svm"}
    document = {"format": "ml-lectern-lesson", "version": 1, "title": "Mine", "step": [step]}
    (step if key in Step.__dataclass_fields__ else document)[key] = value
    assert_is_refused_or_round_trips(tomli_w.dumps(document).encode())


@settings(max_examples=8)
@given(st.dictionaries(values, st.lists(values, max_size=2), max_size=3), st.lists(values, max_size=3))
@example({"embed": ["true"], "EMBED_OPTIONS": ["x"], "following": ["1"], "": [""], "w1": []}, ["", "", "view"])
def test_any_step_that_is_accepted_opens(step_settings, texts):
    step = Step("a", "perceptron", step_settings, texts, choices=texts)
    lesson = Lesson("Mine", (Step("First", "lessons"), step))
    tab = Tab().open("lessons").give("Open a lesson", lesson.to_toml().encode(), "lesson.toml")
    if "over the limit" not in tab.notices:
        assert tab.open("lessons", Place("mine", lesson, 1).query).press("Next").query["at"] == "2"


@settings(max_examples=25)
@given(generate_links())
def test_any_link_gives_a_page_or_a_message(link):
    tab = Tab().open(*link)
    assert tab.charts or tab.errors or tab.text
