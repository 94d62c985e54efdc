"""One name for each column, none blank and no two alike."""

from .labels import as_it_looks
from .log import Log, quoted

ROW_NAME = "row name"


def tidy(name: str) -> str:
    return as_it_looks(name).strip().strip("\0\u200b\ufeff")


def unique_names(written: list[str], line: int, log: Log) -> list[str]:
    """Name blank columns by their place, and number the repeats. A name that is fine is never taken by another."""
    wanted = [tidy(name) for name in written]
    reserved = set(wanted)
    names: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for place, (was, base) in enumerate(zip(written, wanted, strict=True), 1):
        stem = name = base or f"column {place}"
        while name in names or (name != base and name in reserved):
            repeats[stem] = repeats.get(stem, 1) + 1
            name = f"{stem} ({repeats[stem]})"
        names[name] = None
        if line and (name != base or base != as_it_looks(was)):
            log.change([line], name, [was], "renamed")
            sentence = "Renamed repeated names" if base else "Named columns that had no name"
            log.note("Trimmed the spaces around names" if name == base else sentence, quoted(name))
    return list(names)
