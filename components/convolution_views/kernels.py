"""A kernel set by hand, and the wiring of a convolutional layer."""

import numpy as np
import streamlit as st

from components import layout, stage
from components.chart import chart
from components.controls import control, controls
from components.figures.networks import sliding as figures
from components.jobs import run
from components.uploads import take_upload
from components.visitors import mine
from ml.convolution import pictures, sliding
from ml.convolution.layers import layer_parameters
from ml.networks.digits import DIGITS_CREDIT, TEST, load_digits, shift
from ml.settings import Choice, Number, scale

EXPLANATION = (
    "A *kernel* is a small grid of weights. It visits every place in the input, and writes down a weighted sum:",
    layout.formula(r"m_{ij} = \sum_{u, v} k_{uv}\, x_{si + u,\, sj + v}"),
    "So it finds its pattern anywhere, and moving the input moves the map. With stride $s$, and $p$ zeros added on "
    "each side, $n$ inputs and a kernel of $k$ give",
    layout.formula(r"\lfloor (n + 2p - k) / s \rfloor + 1 \text{ outputs}"),
    "*Pooling* keeps the largest value of each block, which forgets exactly where the pattern was. As in all network "
    "libraries the kernel is not flipped, so a mathematician would call this cross-correlation.",
)
DIGIT = Number("digit", "Test digit number", 3, 0, TEST - 1, 1, typed=True, help="Its last figure is its label.")
_SOURCE = Choice("source", "Input", "digit", {"wave": "Wave", "digit": "Digit", "picture": "Picture"})
_SHIFT = Number("shift", "Shift the input", 0, -8, 8, 1)
_STRIDE = Number("stride", "Stride", 1, 1, 4, 1, help="How far the window moves each time.")
_PADDING = Number("padding", "Padding", 0, 0, 2, 1, help="Zeros around the input.")
_POOL = Number("pool", "Pooling block", 2, 1, 4, 1)
_CELLS = [f"k{row}{column}" for row in (1, 2, 3) for column in (1, 2, 3)]
_PICTURE = "picture"


def show_sliding() -> None:
    with stage.sidebar():
        source = control(_SOURCE, buttons=True, resets=["step", "kernel", *_CELLS])
        if source == "picture":
            take_upload(stage.sidebar(), "Your picture", _take_picture)
        kernel = _kernel(sliding.WAVE_KERNELS if source == "wave" else sliding.KERNELS)
        left, right = st.columns(2)
        with left:
            stride = control(_STRIDE, resets=["step"])
        with right:
            padding = control(_PADDING, resets=["step"])
        moved = 0 if source == "picture" else control(_SHIFT)
        pool = control(_POOL)
    if source == "picture" and _PICTURE not in mine().extras:
        st.info("Upload a picture on the left. It is kept in memory only, and a link does not carry it.")
        return
    values, note = _input(source, moved)
    found = sliding.slide(values, kernel, stride, padding, pool)
    sizes = (" × ".join(map(str, part.shape[::-1][: 1 + (source != "wave")])) for part in (values, found.map))
    layout.lead(
        "The same {} weights visit every place, and turn {} values into a map of {}.".format(kernel.size, *sizes),
        "Press Play, edit the kernel"
        + (", or shift the input: the map moves with it." if source != "picture" else "."),
    )
    stops, draw = figures.stops(found), figures.over_wave if source == "wave" else figures.over_picture
    strongest = int(np.argmax([found.map[cell] for cell in stops]))
    chart(
        draw(found, pool),
        "sliding",
        step="step",
        keep_step=True,
        start=strongest,
        frames_per_second=4 + 16 * (source != "wave"),
    )
    skipped = f"The player visits {len(stops):,} of the {found.map.size:,} places."
    layout.footnotes(None, [note, *[skipped] * (len(stops) < found.map.size)])


def show_wiring() -> None:
    side, kernel, filters = controls(
        [
            scale("side", "Image side, in pixels", 28, (8, 16, 28, 64, 128, 256)),
            Number("window", "Kernel side", 3, 2, 7, 1),
            scale("maps", "Filters", 8, (1, 2, 4, 8, 16, 32, 64)),
        ],
        in_view=3,
    ).values()
    counts = layer_parameters(side, kernel, filters)
    layout.lead(
        "For the same outputs, a dense layer needs {:,} parameters. Looking only nearby needs {:,}, and sharing the "
        "weights {:,}.".format(*counts.values()),
        "Enlarge the image: only one count stays put.",
    )
    chart(figures.wiring(kernel, counts, side), "wiring")
    layout.footnotes(None, ["The diagrams show one row of inputs and one filter. Edges of one colour share a weight."])


def _kernel(kernels: dict[str, tuple[str, list[list[int]]]]) -> np.ndarray:
    """A named kernel gives the defaults of the cells."""
    choice = Choice("kernel", "Kernel", next(iter(kernels)), {key: name for key, (name, _) in kernels.items()})
    kernel = np.array(kernels[control(choice, resets=_CELLS)][1], float)
    with st.container(key="kernel-cells", gap="xxsmall"):
        st.html('<style>.st-key-kernel-cells [data-testid="stWidgetLabel"] { display: none; }</style>')
        for row in range(len(kernel)):
            for column, cell in enumerate(st.columns(3, gap="xxsmall")):
                label, usual = f"Kernel row {row + 1}, column {column + 1}", float(kernel[row, column])
                with cell:
                    kernel[row, column] = control(
                        Number(_CELLS[3 * row + column], label, usual, -99.0, 99.0, 0.5, typed=True)
                    )
    return kernel


def _input(source: str, moved: int) -> tuple[np.ndarray, str]:
    if source == "wave":
        return sliding.waveform(moved), "The waveform is simulated."
    if source == "picture":
        return run(pictures.read_picture, mine().extras[_PICTURE], doing="Reading the picture")
    with stage.more():
        return shift(load_digits()[1].images[[control(DIGIT)]], moved)[0], DIGITS_CREDIT


def _take_picture(content: bytes, _: str) -> None:
    mine().extras[_PICTURE] = content[: pictures.MOST_BYTES + 1]  # enough of a larger one to refuse it by
    st.query_params.pop("step", None)
