"""A user's picture, or their drawing of a digit, as an array of ink."""

import io
import warnings
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageOps
from scipy import ndimage

from ..errors import DataError
from ..networks.digits import SIDE, shift

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF")
MOST_BYTES, MOST_PIXELS, LONGEST_SIDE = 20_000_000, 50_000_000, 96
PAD = 100  # the side of the square that strokes are drawn on
_MOST_POINTS = 40  # in a stroke
type Stroke = tuple[tuple[int, int], ...]  # from the pad's top left


def read_picture(content: bytes) -> tuple[np.ndarray, str]:
    """Its darkness from 0 to 1, shrunk so that a 3 x 3 window can be seen on it; and a note that says so."""
    too_large = (
        f"The picture is too large: the limits are {MOST_BYTES // 10**6} MB and {MOST_PIXELS // 10**6} megapixels."
    )
    if len(content) > MOST_BYTES:
        raise DataError(f"{too_large} Save a smaller copy.")
    try:
        with warnings.catch_warnings(action="ignore"):  # of odd metadata, and of sizes that we refuse ourselves
            picture = Image.open(io.BytesIO(content), formats=FORMATS)
            if picture.width * picture.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            grey = _grey(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise DataError(f"{too_large} Save a smaller copy.") from None
    except OSError, ValueError, SyntaxError, EOFError:
        raise DataError(
            f"The file cannot be read as a picture: it is damaged, or is not {', '.join(FORMATS)}."
        ) from None
    before = "{:,} × {:,}".format(*grey.size)
    grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    if min(grey.size) < 3:
        raise DataError(f"A picture of {before} pixels is too thin for a 3 × 3 kernel. Use a larger or squarer one.")
    note = f"The picture, of {before} pixels, is used in grey at {grey.width} × {grey.height}. Black counts as 1."
    return np.clip(1 - np.asarray(grey, float), 0, 1), note


def draw_digit(strokes: Sequence[Stroke]) -> np.ndarray:
    """Prepared as MNIST's digits were: fitted into 20 x 20 pixels, then centred on its centre of mass."""
    everywhere, fine = np.vstack(strokes), 8  # drawn this much larger, so that shrinking smooths the edges
    low, high = everywhere.min(axis=0), everywhere.max(axis=0)
    pen = ImageDraw.Draw(page := Image.new("L", (SIDE * fine,) * 2))
    for stroke in strokes:
        places = fine * ((np.array(stroke) - (low + high) / 2) * 17.5 / max(*(high - low), 1) + SIDE / 2)
        pen.line(places.ravel().tolist() + places[-1].tolist(), 255, round(2.5 * fine))
        for place in places.tolist():
            pen.circle(place, 1.25 * fine, 255)
    image = np.asarray(page.reduce(fine), np.float32) / 255
    down, right = np.round(SIDE / 2 - np.array(ndimage.center_of_mass(image))).astype(int)
    return shift(image[None], right, down)[0]


def _grey(picture: Image.Image) -> Image.Image:
    """Brightness from 0 to 1, on white wherever it is transparent."""
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, with no agreed white
        values = np.nan_to_num(np.asarray(picture, np.float32), posinf=0, neginf=0)
        return Image.fromarray(values / max(float(values.max()), 1e-9))
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    return Image.fromarray(np.asarray(picture.convert("L")) / np.float32(255))


def stroke_along(path: Sequence[Sequence[float]]) -> Stroke:
    """From a mouse's path, whose y runs upwards. A few whole-numbered points are enough, and fit in a link."""
    kept = np.array(path, float)[np.unique(np.linspace(0, len(path) - 1, _MOST_POINTS).round().astype(int))]
    return tuple((x, PAD - y) for x, y in kept.round().clip(0, PAD).astype(int).tolist())


def spell_stroke(stroke: Stroke) -> str:
    return "_".join(f"{x}.{y}" for x, y in stroke)


def read_stroke(text: str) -> Stroke:
    stroke = tuple((int(x), int(y)) for x, y in (point.split(".") for point in text.split("_")))
    if len(stroke) > _MOST_POINTS or not 0 <= np.min(stroke) <= np.max(stroke) <= PAD:
        raise ValueError(text)
    return stroke
