"""The size of the lecture's four architectures, as this app builds them. Nothing slow is imported."""

from dataclasses import dataclass

_PIXELS, _CLASSES, _WORDS, _NODES = 28, 10, 13, 10


@dataclass(frozen=True)
class Cost:
    shape: str
    parameters: int
    products: int  # of a weight and a value, for one example


def costs(units: int, layers: int) -> dict[str, Cost]:
    """A weight that is shared is stored once, and used many times."""
    dense = _PIXELS**2 * units + (layers - 1) * units**2 + units * _CLASSES
    filters = units // 8
    first, second, top = 25 * filters, 25 * filters * 2 * filters, 16 * 2 * filters * _CLASSES
    cell, join = (_PIXELS + units + _CLASSES) * units, (2 * units + _CLASSES) * units
    return {
        "Pretrained": Cost(f"a digit, through {layers} × {units}", dense + layers * units + _CLASSES, dense),
        "Convolutional": Cost(
            f"{filters} filters, then {2 * filters}",
            first + second + top + 3 * filters + _CLASSES,
            24**2 * first + 8**2 * second + top,
        ),
        "Recurrent": Cost("a digit, row by row", cell + units + _CLASSES, _PIXELS * cell),
        "Recursive": Cost(f"a tree of {_NODES} nodes", join + (_WORDS + 1) * units + _CLASSES, _NODES * join),
    }
