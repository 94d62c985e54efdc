"""Decision regions as one small picture, which a browser draws far faster than a heat map."""

import base64
import io
from functools import cache
from typing import Any

import numpy as np
from PIL import Image

from components.figures.style import rgb
from ml.boundaries.shading import LEVELS, SHADES, class_shades
from ml.plane import Plane

_OPACITIES = [22, 40, 60, 82, 105]  # one for each of the SHADES
_BORDER = (110, 116, 126, 255)
_RAMP = [(31, 111, 181), (170, 174, 182), (200, 64, 42)]  # a numeric target, from low to high
NUMBER_SCALE = [[place, "rgb({},{},{})".format(*stop)] for place, stop in zip((0, 0.5, 1), _RAMP, strict=True)]


def regions(surface: np.ndarray, plane: Plane, pixels: int = 320) -> dict[str, Any]:
    """A layout image of class scores over a plane: the winner's colour, deeper the further it leads the runner-up."""
    classes = surface.shape[2]
    layers = (Image.fromarray(np.ascontiguousarray(surface[..., label], np.float32)) for label in range(classes))
    cells = class_shades(np.asarray(layer.resize((pixels, pixels), Image.Resampling.BILINEAR)) for layer in layers)
    winner = cells // SHADES
    cells[:-1][winner[1:] != winner[:-1]] = cells[:, 1:][winner[:, 1:] != winner[:, :-1]] = classes * SHADES
    return shaded(cells, classes, plane)


def shaded(cells: np.ndarray, classes: int, plane: Plane) -> dict[str, Any]:
    """The same from `class_shades`, or with no classes from `levels`. The cells run from the bottom row up."""
    picture = Image.fromarray(cells[::-1])
    picture.putpalette(_palette(classes), "RGBA")
    return image_on(plane, picture)


@cache
def _palette(classes: int) -> bytes:
    if classes:
        entries = [(*rgb(label), opacity) for label in range(classes) for opacity in _OPACITIES] + [_BORDER]
    else:
        channels = (np.interp(np.linspace(0, 2, LEVELS), range(3), stops) for stops in zip(*_RAMP, strict=True))
        entries = [(*map(int, colour), 140) for colour in zip(*channels, strict=True)]
    return bytes(channel for entry in entries for channel in entry)


def image_on(plane: Plane, picture: Image.Image) -> dict[str, Any]:
    """An entry for a layout's `images` that fills the plane, under the traces."""
    picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    (left, right), (bottom, top) = plane.x_range, plane.y_range
    return {
        "source": "data:image/png;base64," + base64.b64encode(file.getvalue()).decode(),
        "xref": "x",
        "yref": "y",
        "x": left,
        "y": top,
        "sizex": right - left,
        "sizey": top - bottom,
        "sizing": "stretch",
        "layer": "below",
    }
