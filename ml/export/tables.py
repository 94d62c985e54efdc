"""Tables for a paper."""

import pandas as pd

_SPECIAL = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line's end it would be read as an option
    "*": "{*}",
    "²": "$^2$",
}


def to_latex(table: pd.DataFrame) -> str:
    """A tabular that needs the booktabs package. An undefined score is a dash."""
    alignment = "".join("r" if dtype.kind in "iuf" else "l" for dtype in table.dtypes)
    head, *body = (" & ".join(map(_cell, row)) + r" \\" for row in [table.columns, *table.itertuples(index=False)])
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", head, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def figures(value: float) -> str:
    """Three decimals, unless the number is so large or small that they would say too much or nothing."""
    if pd.isna(value):
        return "–"
    is_extreme = value and not 1e-3 <= abs(value) < 1e9
    decimals = 3 if abs(value) < 100 else 1 if abs(value) < 10_000 else 0
    return (f"{value:.2e}" if is_extreme else f"{value + 0:.{decimals}f}").replace("-", "−")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return figures(value).replace("−", "$-$").replace("–", "--")
    return "".join(_SPECIAL.get(character, character) for character in " ".join(str(value).split()))
