"""What a column's name suggests about its content. Names are compared word by word, ignoring case."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+|\d+|#")


def _split(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ID_WORDS = _split("id uuid guid identifier mrn accession barcode")
_NUMBERING_WORDS = _ID_WORDS | _split("no nr num number # code name names key")
_SUBJECT_WORDS = _split(
    "subject subj patient participant person individual respondent proband volunteer donor student pupil employee "
    "user customer client household family animal mouse rat litter speaker"
)
_RECORD_WORDS = _split("row serial sample specimen record case")
_COMPOUND_IDS = frozenset(f"{word}id" for word in _SUBJECT_WORDS | _RECORD_WORDS) | _split("pid uid sid usubjid seqn")
_CATEGORY_WORDS = _split(
    "code type category cat kind group region district county state country city town zone zip zipcode postcode "
    "site ward clinic hospital school store branch department dept sector industry occupation brand product "
    "variety treatment arm batch colour color race ethnicity religion nationality sex gender status"
)
_QUANTITY_WORDS = _split(
    "count total size per by lines mean rate year yr date month week day hour minute second time age "
    "dose step epoch x y t score level amount price income population temperature weight height length distance"
)
_BIRTH_WORDS = _split("birth birthdate birthday dateofbirth dob born geburtsdatum geburtstag naissance nacimiento")
_TARGET_WORDS = "target label labels outcome survived churn diagnosis response species class classes y".split()  # noqa: SIM905
_COVARIATE_WORDS = _split("sex gender male female smoker site region city country batch ward race ethnicity month")


def split_words(name: str) -> list[str]:
    """Return the lower-case words of `name`, which may be in snake case, camel case or prose."""
    return [word.casefold() for word in _WORD.findall(name)]


def is_identifier_name(name: str) -> bool:
    """Return whether `name` is like `id`, `recordId`, `id_visit` or `sample no`."""
    words = split_words(name) or [""]
    is_numbered_record = len(words) > 1 and words[0] in _RECORD_WORDS and _NUMBERING_WORDS.issuperset(words[1:])
    return words[-1] in _ID_WORDS | _COMPOUND_IDS or words[0] == "id" or is_numbered_record


def is_index_name(name: str) -> bool:
    """Return whether `name` may mean a row number. `NO` and `Index` can also be measurements."""
    return split_words(name) in (["index"], ["idx"], ["row"], ["no"], ["nr"], ["#"], ["unnamed", "0"])


def is_subject_name(name: str) -> bool:
    """Return whether `name` is like `patient`, `donor_id` or `subjectid`."""
    first, *rest = split_words(name) or [""]
    return first.removesuffix("id") in _SUBJECT_WORDS and _NUMBERING_WORDS.issuperset(rest)


def is_category_name(name: str) -> bool:
    """Return whether `name` is like `region_code`, `type of fuel` or `site_id`, and unlike `lines_of_code`."""
    words = [word for word in split_words(name) if word not in _ID_WORDS] or [""]
    names_category = words[-1] in _CATEGORY_WORDS or (words[0] in _CATEGORY_WORDS and words[1:2] == ["of"])
    return names_category and (words[-1] == "group" or not is_quantity_name(name))


def is_quantity_name(name: str) -> bool:
    """Return whether `name` is like `age`, `total_cost` or `n_visits`."""
    words = split_words(name)
    return not _QUANTITY_WORDS.isdisjoint(words) or (len(words) > 1 and words[0] in ("n", "no", "num", "number"))


def is_birth_date_name(name: str) -> bool:
    return not _BIRTH_WORDS.isdisjoint(split_words(name))


def is_covariate_name(name: str) -> bool:
    """Return whether `name` is that of a category that studies record but rarely predict, such as `sex`."""
    return not _COVARIATE_WORDS.isdisjoint(split_words(name))


def rank_target_name(name: str) -> int | None:
    """Return how surely `name` means the target, from 0 for the surest, or None if it does not."""
    match split_words(name):
        case [word] if word in _TARGET_WORDS:
            return _TARGET_WORDS.index(word)
        case ["class" | "target", "label" | "class" | "variable" | "value"]:
            return 0
    return None
