"""What only a browser shows: play that starts by itself, pictures that arrive while training, and drawing."""

import re

from playwright.sync_api import expect


def test_a_new_network_plays_by_itself_and_can_be_paused(window):
    window.open("network?layers=1&step=0")
    player = window.chart("network")
    expect(player.locator(".caption")).to_contain_text("Epoch 0.")
    window.page.locator(".st-key-rate input[type=range]").press("ArrowRight")
    expect(player.locator(".play")).to_have_text("Pause")
    expect(player.locator(".caption")).to_contain_text("Epoch 300.")
    expect(player.locator(".play")).to_have_text("Play")
    assert "step=" not in window.page.url
    player.get_by_label("Step back").click()
    expect(window.page).to_have_url(re.compile("step=89"))
    window.sees("The test rows at epoch 294")


def test_a_network_is_seen_while_it_trains_and_then_reads_a_drawing(window):
    window.page.goto(f"{window.url}/convolution?view=draw&epochs=4&seed=3")
    window.sees("still training")
    expect(window.chart("layers")).to_be_visible()
    expect(window.page.get_by_test_id("stMain")).not_to_contain_text("still training")
    window.settle().drag(*(window.at("pad", *place) for place in [(0.2, 0.2), (0.8, 0.2), (0.45, 0.9)]))
    expect(window.chart("layers")).to_contain_text("It says 7")
    assert "stroke=" in window.page.url
    window.page.get_by_role("button", name="Clear").click()
    expect(window.chart("layers")).to_contain_text("It says 2")
