"""A lesson, and the TOML file that holds it. The file is data: nothing in it is run, or shown as anything but text."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import tomli_w

from components.lessons.bounded_toml import parse_toml
from components.navigation import FOLLOWING, TITLES
from components.visitors import Query
from ml import DataError
from ml.settings import spelling
from ml.wording import listing

FORMAT, VERSION = "ml-lectern-lesson", 1
TRACKS = ("introduction", "part-two")
OWN_KEYS = {"lesson", "at", "answer", "present"}  # in a link; they say where one is, and are no part of a step
_RESERVED_KEYS = {FOLLOWING, "embed", "embed_options"}  # Streamlit raises if a page sets either of the last two
_STEP_ATTRIBUTES = {  # key of a [[step]] table -> attribute of Step
    "title": "title",
    "page": "page",
    "settings": "settings",
    "controls": "controls",
    "text": "text",
    "question": "question",
    "choices": "choices",
    "answer": "answer",
}
MOST_BYTES, MOST_STEPS, MOST_CHOICES = 1_000_000, 500, 8


@dataclass(frozen=True)
class Step:
    title: str
    page: str
    settings: Query = field(default_factory=dict)
    controls: list[str] = field(default_factory=list)  # the keys of those that the presenter view shows
    text: str = ""
    question: str = ""
    choices: list[str] = field(default_factory=list)
    answer: str = ""

    def mentions(self, topic: str) -> bool:
        words = " ".join([self.title, TITLES[self.page], self.text, self.question, self.answer]).casefold()
        return all(word in words for word in topic.casefold().split())


@dataclass(frozen=True)
class Lesson:
    title: str
    steps: tuple[Step, ...] = ()

    def to_toml(self) -> str:
        steps = [
            {"title": step.title}  # required even if empty
            | {key: value for key, attribute in _STEP_ATTRIBUTES.items() if (value := getattr(step, attribute))}
            for step in self.steps
        ]
        return tomli_w.dumps({"format": FORMAT, "version": VERSION, "title": self.title, "step": steps})


@cache
def track(key: str) -> Lesson:
    return read_lesson(Path(__file__).with_name(f"{key}.toml").read_bytes())


def read_lesson(content: bytes) -> Lesson:
    if len(content) > MOST_BYTES:
        raise DataError("That file is over 1 MB, which is too large for a lesson.")
    found = parse_toml(content)
    if found.get("format") != FORMAT:
        raise DataError(f'That file is not a lesson. It should begin with format = "{FORMAT}".')
    if found.get("version") != VERSION:
        version = str(found.get("version"))[:20]
        raise DataError(f"That lesson has format version {version}, and this app reads version {VERSION}.")
    if unknown := found.keys() - {"format", "version", "title", "step"}:
        raise DataError(f"A lesson has a title and [[step]] tables, but no {listing(sorted(unknown))}.")
    title, steps = found.get("title"), found.get("step", [])
    if not (isinstance(title, str) and isinstance(steps, list) and len(steps) <= MOST_STEPS):
        raise DataError(f"A lesson needs a title in quotes, and at most {MOST_STEPS} [[step]] tables.")
    return Lesson(title, tuple(_step(number, step) for number, step in enumerate(steps, 1)))


def _step(number: int, given: Any) -> Step:
    def require(holds: object, problem: str) -> None:
        if not holds:
            raise DataError(f"Step {number} of the lesson {problem}.")

    require(isinstance(given, dict), "is not a [[step]] table")
    known = list(_STEP_ATTRIBUTES)
    unknown = sorted(given.keys() - set(known))
    require(not unknown, f"has {listing(unknown)}; a step may have only {', '.join(known)}")
    require("title" in given and "page" in given, "needs a title and a page")
    for key, value in given.items():
        if key == "settings":
            require(isinstance(value, dict), "has settings that are not a table")
        elif key in ("controls", "choices"):
            require(
                isinstance(value, list) and all(isinstance(item, str) for item in value),
                f"needs a list of texts for “{key}”",
            )
        else:
            require(isinstance(value, str), f"needs a text in quotes for “{key}”")
    require(given["page"] in TITLES, f"names the page “{given['page'][:60]}”; the pages are {', '.join(TITLES)}")
    require(len(given.get("choices", [])) <= MOST_CHOICES, f"has over {MOST_CHOICES} choices")
    settings = {
        key: [spelling(item) for item in (value if isinstance(value, list) else [value])]
        for key, value in given.get("settings", {}).items()
        if key not in OWN_KEYS and key.lower() not in _RESERVED_KEYS
    }
    return Step(**{_STEP_ATTRIBUTES[key]: value for key, value in (given | {"settings": settings}).items()})
