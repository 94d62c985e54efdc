"""A lecturer, alone at the projector."""

from playwright.sync_api import expect

from components.lessons.format import Lesson, Step, read_lesson
from driving.tables import MARKUP, clinic, csv


def test_a_clicker_and_the_arrow_keys_turn_the_steps_but_a_slider_keeps_its_arrows(window):
    page = window.open("lessons").page
    page.get_by_text("A simple regression").click()
    for key, number in [("PageDown", 4), ("ArrowRight", 5), ("PageUp", 4), ("ArrowLeft", 3)]:
        expect(window.settle().page.locator(".st-key-lesson")).to_contain_text("of 4")
        page.keyboard.press(key)
        page.wait_for_url(f"**at={number}")
    window.settle().page.locator(".st-key-slope input").press("ArrowRight")
    page.wait_for_url("**at=3&slope=*")


def test_the_presenter_view_has_larger_type_and_still_fits_the_screen(window):
    def heights():
        return [
            window.page.locator(part).first.bounding_box()["height"] for part in (".st-key-lesson h2", ".xtick text")
        ]

    window.open("svm?lesson=introduction&at=1")
    plain = heights()
    window.open("svm?lesson=introduction&at=1&present=true")
    assert all(large > 1.05 * small for large, small in zip(heights(), plain, strict=True))
    box = window.chart("margin").bounding_box()
    assert box["y"] + box["height"] <= 720


def test_a_view_becomes_a_link_a_qr_code_and_a_step_of_ones_own_lesson(window):
    page = window.open("trees?depth=5").page
    page.get_by_text("Share this view").click()
    expect(page.get_by_test_id("stCode")).to_have_text(f"{window.url}/trees?dataset=moons&depth=5")
    expect(page.get_by_test_id("stSidebar").locator("img")).to_be_visible()
    page.context.grant_permissions(["clipboard-read"])
    page.get_by_role("button", name="Copy link").click()
    assert page.evaluate("navigator.clipboard.readText()") == f"{window.url}/trees?dataset=moons&depth=5"
    page.get_by_label("Title").fill("Unfinished")
    page.get_by_label("Title").press("Enter")
    window.settle().page.get_by_label("Title").fill(MARKUP)
    page.get_by_role("button", name="Add to my lesson").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Your lesson has 1 step")

    [step] = read_lesson(window.open("lessons?track=mine").download("Download the lesson")).steps
    assert (step.title, step.page, step.settings) == (MARKUP, "trees", {"depth": ["5"]})
    page.get_by_role("link", name=MARKUP).click()
    expect(page.locator(".st-key-lesson h2")).to_have_text(MARKUP)

    window.open("data").upload(csv(clinic())).page.get_by_text("Share this view").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("which a link does not carry")


def test_a_double_click_removes_one_step(window):
    content = Lesson("Mine", tuple(Step(title, "svm") for title in "ABCD")).to_toml().encode()
    page = window.open("lessons").page
    page.set_input_files("input[type=file]", {"name": "mine.toml", "mimeType": "text/plain", "buffer": content})
    window.sees("4 steps").settle()
    for click_interval_ms, expected in [(0, "3 steps"), (150, "2 steps")]:
        page.get_by_role("button", name="Remove").first.dblclick(delay=click_interval_ms)
        window.settle().sees(expected)


def test_a_new_step_scrolls_the_sidebar_to_its_title_and_hides_captions_until_the_answer(window):
    page = window.open("perceptron?lesson=introduction&at=36").page
    page.get_by_text("Share this view").click()
    page.get_by_role("button", name="Add to my lesson").scroll_into_view_if_needed()
    title, caption = page.locator(".st-key-lesson h2"), page.locator(".lectern-chart .caption")
    expect(title).not_to_be_in_viewport()
    page.keyboard.press("PageDown")
    expect(title).to_have_text("Perceptron learning, and XOR")
    expect(title).to_be_in_viewport()
    window.settle()
    expect(caption).to_be_hidden()
    page.get_by_role("button", name="Show the answer").click()
    expect(caption).to_be_visible()
