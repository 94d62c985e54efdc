"""A player redraws only what changes between frames. The picture must be the one that a full redraw gives."""

import io

import numpy as np
import pytest
from PIL import Image

SCRUB = """async (slider, shares) => {
    for (const share of shares) {
        slider.value = Math.round(share * slider.max);
        slider.dispatchEvent(new Event("input"));
        await new Promise(requestAnimationFrame);
    }
}"""
REDRAW = "chart => { const own = chart.parentElement.lecternChart; Plotly.purge(own.plot); own.draw(); }"


def picture(chart):
    return np.asarray(Image.open(io.BytesIO(chart.locator(".frame").screenshot())).convert("RGB"), int)


def share_that_differs(chart, shares):
    chart.locator(".player input").evaluate(SCRUB, shares)
    scrubbed = picture(chart)
    chart.evaluate(REDRAW)
    return (abs(scrubbed - picture(chart)).max(axis=2) > 40).mean()


@pytest.mark.parametrize(
    "link",
    ["metrics", "k-means", "k-means?view=optima", "network", "hierarchical?view=steps", "hierarchical?view=divisive"],
)
def test_a_scrubbed_frame_is_the_frame_drawn_afresh(window, link):
    chart = window.open(link).page.locator(".lectern-chart:has(.player:not([hidden]))").first
    assert share_that_differs(chart, [0.1, 1, 0, 0.6, 0.4]) < 0.0001
    assert share_that_differs(chart, [1, 0]) < 0.0001
