"""Find what separates the cells of a text file."""

import re
from collections import Counter

from .log import Log, quoted
from .notation import looks_like_number

SEPARATORS = "\t;|,"  # the less likely inside a cell, the earlier; that breaks a tie


def unquoted(text: str, separators: str) -> str:
    """The text with each quoted cell replaced by a letter, so that one line is one row."""
    return re.sub(rf'(?<![^{separators}\n]) *+"(?:[^"]++|"")*+"', "q", text) if '"' in text else text


def field_counts(text: str, separator: str) -> list[int]:
    if separator == " ":
        return [len(re.findall(r"[^ \t]+", line)) for line in unquoted(text, " \t").split("\n")]
    return [line.count(separator) + 1 for line in unquoted(text, separator).split("\n")]


def commonest(counts: list[int]) -> tuple[int, int]:
    """The usual number of fields, not counting lines with only one, and how many lines have it."""
    tally = Counter(count for count in counts if count > 1)
    return max(tally.items(), key=lambda item: (item[1], item[0]), default=(1, 0))


def guess_separator(head: str, log: Log) -> str:
    lines = [line for line in unquoted(head, SEPARATORS + " ").split("\n") if line.strip()]
    uncommented = [line for line in lines if not line.startswith(("# ", "##"))]
    lines = uncommented if len(uncommented) > 1 else lines
    best = _best_fit(lines)
    if best is None:
        return _spaces_or_nothing(lines, log)

    # Prose above a short table can have more commas than the table has separators. But it has no numbers.
    others = [line for line in lines if best not in line]
    if len(others) > 2 and _share_with_numbers(lines, best) < 0.5:
        rival = _best_fit(others) or " "
        if _share_with_numbers(others, rival) > 0.5 and (rival != " " or _are_aligned_numbers(others)):
            return rival
    return " " if best == "\t" and _tabs_only_align(lines) else best


def _best_fit(lines: list[str]) -> str | None:
    fits = {separator: _fit(lines, separator) for separator in SEPARATORS}
    if fits[","] and _commas_are_in_numbers(lines):
        fits[","] = 0
    return max(fits, key=fits.__getitem__) if any(fits.values()) else None


def _spaces_or_nothing(lines: list[str], log: Log) -> str:
    """Spaces, or for a single column a separator that does not occur."""
    counts = [len(line.split()) for line in lines]
    is_one_name_over_pairs = counts[0] == 1 and set(counts[1:]) == {2}  # weight, 5 kg, 6 kg
    if _are_aligned_numbers(lines) and not is_one_name_over_pairs:
        return " "
    unused = next((separator for separator in ",\t;|" if not any(separator in line for line in lines)), "\t")
    if min(counts) == 1:
        return unused
    choices: dict[str, object] = {"One column": unused, "Split at spaces": " "}
    if len(set(counts)) == 1:
        choices = dict(reversed(choices.items()))
    assumed = next(iter(choices))
    question = f"The spaces in {quoted(lines[-1])} may or may not separate columns; assumed: {assumed.lower()}."
    log.ask(question, "separator", choices)
    return str(choices[assumed])


def _share_with_numbers(lines: list[str], separator: str) -> float:
    rows = [line.split(separator, 50)[:50] for line in lines if separator in line][-50:]
    return sum(any(looks_like_number(cell.strip()) for cell in row) for row in rows) / max(1, len(rows))


def _fit(lines: list[str], separator: str) -> int:
    """A separator is on most lines, and on most of them equally often."""
    counts = [line.count(separator) + 1 for line in lines]
    present, (_, regular) = sum(count > 1 for count in counts), commonest(counts)
    ends_the_sample = len(counts) > 3 and counts[-1] > 1 and len(set(counts[-3:])) == 1
    is_plausible = present > 0.8 * len(lines) or regular >= max(2, len(lines) / 3) or ends_the_sample
    return present + regular if is_plausible else 0


def _commas_are_in_numbers(lines: list[str]) -> bool:
    """As in `1,5;2,5`, or in a single column of `1,5` under a name without a comma."""
    with_comma = [line for line in lines if "," in line][:200]
    in_numbers = [
        all(looks_like_number(token) for token in re.split(r"[\t;| ]", line[:1_000])[:50] if "," in token)
        for line in with_comma
    ]
    if sum(in_numbers) < 0.7 * len(in_numbers):
        return False
    has_rival = all(re.search(r"[\t;| ]", line.strip()) for line in with_comma)
    return has_rival or (all(in_numbers) and "," not in lines[0])


def _are_aligned_numbers(lines: list[str]) -> bool:
    """Do spaces split most lines into mostly numbers, or into equally many cells with a number among them?"""
    rows = [line.split() for line in lines[-100:]]
    width, _ = commonest([len(row) for row in rows])
    shares = [sum(map(looks_like_number, row[:20])) / len(row[:20]) if len(row) > 1 else 0 for row in rows]
    regular = sum(share > 0 and len(row) == width for share, row in zip(shares, rows, strict=True))
    return regular >= max(2, 0.8 * (len(rows) - 3)) or sum(share > 0.5 for share in shares) > len(rows) / 2


def _tabs_only_align(lines: list[str]) -> bool:
    """Tabs that were doubled, or mixed with spaces, to line the columns up."""
    if len({len(line.split()) for line in lines}) > 1:
        return False
    return len({line.count("\t") for line in lines}) > 1 or all(re.search(r"\d  +-?\d", line) for line in lines[1:])
