"""How people write one number: 1.234,5  (12)  $3  45 %  7 kg."""

import re
import unicodedata
from typing import NamedTuple

CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺₪฿]|EUR|USD|GBP|CHF)"
UNIT = (
    r"(?:[kcmµμn]?[mgslL]|[kMG]?(?:Hz|Wh?|Pa|J|B)|[km]?[VA]|[mµμ]?mol|mmHg|hPa|bar|k?cal|pp[mb]|dB|rpm|[mk]ph|lbs?"
    r"|oz|ft|in|mi|ha|t|h|hr|min|sec|d|yrs?|[NK]|°[CF]?|deg ?[CF]?|%|‰)[23]?"
)
DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{CURRENCY}?) ?(?P<late_sign>-?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<exponent>[eE][-+]?[0-9]+)?(?P<last_sign>-?)"
    # A lone letter that touches the digits makes a label: 20s, 3A. So does 1st.
    rf"(?P<after> ?(?:{CURRENCY}|[%‰°])|(?=..){UNIT}(?:/{UNIT})?| (?:[^\W\d]|°)[\w/]*)?"
)
# Thousands come in threes, or in twos before the last three as in India.
DIGITS = {
    decimal: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}(?:[{other}' ][0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+{other}[0-9]{{3}})"
        rf"(?:{re.escape(decimal)}([0-9]*))?"
    )
    for decimal, other in ((".", ","), (",", r"\."))
}
EITHER_MARK = re.compile(r"([0-9]*)[.,]([0-9]+)")
INFINITY = re.compile(r"[-+]?(?:inf|infinity|∞)", re.IGNORECASE)
TYPOGRAPHY = str.maketrans("−–’", "--'")


class Number(NamedTuple):
    value: float
    unit: str = ""


def parse_number(text: str, decimal: str) -> Number | None:
    """The number that a cell holds, if any. The other mark also counts as decimal where it cannot mark thousands."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(TYPOGRAPHY)
    in_brackets = text.startswith("(") and text.endswith(")")  # how accountants write a loss
    dressed = DRESSED.fullmatch(text[1:-1] if in_brackets else text)
    if not dressed:
        return Number(float("inf")) if INFINITY.fullmatch(text) else None
    digits = DIGITS[decimal].fullmatch(dressed["digits"]) or EITHER_MARK.fullmatch(dressed["digits"])
    if not digits:
        return None
    whole = "".join(filter(str.isdigit, digits[1]))
    value = float(f"0{whole}.{digits[2] or 0}{dressed['exponent'] or ''}")
    negative = in_brackets or "-" in (dressed["sign"], dressed["late_sign"], dressed["last_sign"])
    return Number(-value if negative else value, dressed["before"] + (dressed["after"] or "").strip())


def looks_like_number(text: str) -> bool:
    return any(parse_number(text, decimal) for decimal in ".,")
