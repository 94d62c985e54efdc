"""Parse untrusted TOML. `tomllib` needs memory quadratic in a key's depth, so a linear scan checks the limits first."""

import re
import tomllib
from itertools import accumulate
from typing import Any

from ml import DataError

MAX_DEPTH = 8  # of brackets, and of the parts of a dotted key
MAX_DELIMITER_COUNT = 50_000  # opening brackets and dots: each can create a table or an array
MAX_TOKEN_LENGTH = 1_000  # characters in a number or an unquoted key

# Closing quotes are optional and repeats are possessive, so that an unterminated string causes no backtracking.
_STRING_OR_COMMENT = re.compile(
    "|".join(
        [
            r'"""(?:[^"\\]|\\.|"(?!""))*+"{0,5}',
            r"'''(?:[^']|'(?!''))*+'{0,5}",
            r'"(?:[^"\\\n]|\\.)*+"?',
            r"'[^'\n]*+'?",
            r"#[^\n]*+",
        ]
    ),
    re.DOTALL,
)


def parse_toml(content: bytes) -> dict[str, Any]:
    """Return the document in `content`. Raise DataError if it is not TOML in UTF-8, or exceeds a limit."""
    try:
        text = content.decode("utf-8-sig")
        if violation := _find_limit_violation(_STRING_OR_COMMENT.sub(" ", text)):
            raise DataError(f"That file has {violation}, which is over the limit for a lesson.")
        return tomllib.loads(text)
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise DataError(f"That file is not valid TOML in UTF-8: {str(error)[:200]}.") from None


def _find_limit_violation(syntax: str) -> str | None:
    """Describe the first limit that `syntax`, a document without its strings and comments, exceeds."""
    if re.search(rf"(?:\.[^.,=\n]*+){{{MAX_DEPTH}}}", syntax):
        return f"a dotted key of more than {MAX_DEPTH} parts"
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in re.findall(r"[][{}]", syntax))
    if any(depth > MAX_DEPTH for depth in depths):
        return f"brackets nested more than {MAX_DEPTH} deep"
    if sum(map(syntax.count, "[{.")) > MAX_DELIMITER_COUNT:
        return f"more than {MAX_DELIMITER_COUNT:,} opening brackets and dots outside its strings"
    if any(len(token) > MAX_TOKEN_LENGTH for token in re.findall(r"[\w-]+", syntax)):
        return f"a number or an unquoted key of more than {MAX_TOKEN_LENGTH:,} characters"
    return None
