"""Users' text stays text. Streamlit reads labels and captions as Markdown, so it passes through `plain` first."""

import math
import re

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit looks for emoji codes, arrows and web addresses after undoing the escapes. A word joiner parts them unseen.
_SHORTCUT = re.compile(r"(?i)(:(?=[\w+-]+:|/|material)|<(?=[-=])|-(?=[->])|[>~](?==)|www(?=\.)|@(?=\w))")


def plain(text: str) -> str:
    """Markdown that shows exactly this text, on one line."""
    return _PUNCTUATION.sub(r"\\\g<0>", _SHORTCUT.sub("\\1\u2060", " ".join(text.split())))


def score(value: float, decimals: int = 3) -> str:
    """A score for display. One that is undefined shows as a dash."""
    return "–" if math.isnan(value) else f"{round(value, decimals) + 0:.{decimals}f}".replace("-", "−")
