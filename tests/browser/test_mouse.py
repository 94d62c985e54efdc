"""Dragging, clicking and lassoing in the charts, by the mouse or by the keyboard's pointer."""

import re

import numpy as np
from playwright.sync_api import expect

from driving.browser import Window


def test_dragging_the_threshold_moves_the_matrix_and_lands_in_the_url(window):
    window.open("metrics").drag(window.place_of("threshold", 1, 0.1), window.place_of("threshold", 2, 0.1))
    expect(window.chart("threshold")).to_contain_text("Threshold 2: 2,500 missed")
    window.page.wait_for_url("**step=120*")


def test_a_click_on_the_contours_starts_the_descent_there(window):
    window.open("regression?view=descent").page.mouse.click(*window.at("descent", 0.8, 0.7), delay=50)
    window.page.wait_for_url("**start-across=0.8&start-up=0.3*")


def test_clicks_place_the_first_centres(window):
    window.open("k-means")
    for count, across in enumerate((0.3, 0.7), 1):
        window.page.mouse.click(*window.at("steps", across, 0.5), delay=50)
        expect(window.settle().chart("steps").locator(".plot-area")).to_have_attribute(
            "aria-label", re.compile(f"with {count} centre")
        )


def test_a_dragged_row_moves_the_margin_and_a_deleted_idle_one_does_not(window):
    blue, orange = (
        np.array([trace["x"], trace["y"]]).T for trace in window.open("svm").traces("margin") if "customdata" in trace
    )
    idle = blue[np.linalg.norm(blue - orange.mean(axis=0), axis=1).argmax()]
    window.page.mouse.click(*window.place_of("margin", *idle), delay=50)
    window.sees("you deleted was not a support vector: the margin did not move").settle()
    window.drag(window.place_of("margin", *blue[0]), window.place_of("margin", *orange.mean(axis=0)))
    window.sees("and now it is: the margin moved")


def test_a_lasso_shows_what_sets_its_rows_apart(window):
    window.open("embeddings?view=pca&dataset=iris")
    window.drag(*(window.at("pca-2", *corner) for corner in [(0.01, 0.01), (0.3, 0.01), (0.3, 0.99), (0.01, 0.99)]))
    window.sees("sets the 50 lassoed rows apart").sees("petal length (cm)1.46")
    window.settle().settle()  # Plotly follows a redraw with an empty selection, which must not clear the lasso
    assert "lasso=" in window.page.url
    assert sum(len(trace["selectedpoints"]) for trace in window.traces("pca-2")) == 50
    window.page.get_by_role("button", name="Clear the lasso").click()
    window.sees("Rows that are alike lie together")


def press(window, chart, *keys):
    window.chart(chart).locator(".pointer").focus()
    for key in keys:
        window.page.keyboard.press(key, delay=20)


def test_the_keyboard_clicks_paints_and_lassoes(window):
    press(window.open("k-means"), "steps", "Shift+ArrowLeft", "Shift+ArrowLeft", "Enter")
    expect(window.chart("steps").locator(".plot-area")).to_have_attribute("aria-label", re.compile("with 1 centre"))

    press(window.open("data?view=draw"), "canvas", "Space", *["Shift+ArrowRight"] * 4, "Space")
    [painted, *_] = window.sees("Your drawing has").settle().traces("canvas")
    assert np.ptp(painted["x"]) > 1.5 * np.ptp(painted["y"])

    loop = [f"Shift+Arrow{way}" for way in ("Right", "Down", "Left") for _ in range(5)]
    press(window.open("embeddings?view=pca&dataset=iris"), "pca-2", "Space", *loop, "Space")
    window.sees("lassoed rows apart")


def test_on_a_phone_the_chart_and_its_controls_share_the_screen_and_a_finger_scrubs(browser, url):
    window = Window(browser, url, has_touch=True, is_mobile=True)
    window.page.set_viewport_size({"width": 390, "height": 800})
    page = window.open("metrics").page
    expect(page.locator(".st-key-scores")).to_be_in_viewport(ratio=1)
    expect(page.locator(".player")).to_be_in_viewport(ratio=1)
    screen, key = page.context.new_cdp_session(page), "threshold"
    for kind, cuts in [("touchStart", [0]), ("touchMove", [2]), ("touchMove", [3]), ("touchEnd", [])]:
        fingers = [{"x": window.place_of(key, cut, 0)[0], "y": window.at(key, 0, 0.5)[1]} for cut in cuts]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    window.settle().sees("Threshold 3:").close()
