"""What a user does, in a real browser."""

import io

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from components.navigation import MENU
from driving.browser import Window
from driving.tables import MARKUP, clinic, csv


def plotted(window, chart):
    return sum(x is not None for trace in window.traces(chart) for x in trace.get("x", []))


def test_an_upload_is_explored_clustered_and_classified(window, browser, url):
    window.open("data").upload(csv(clinic()), "clinic.csv").sees("120 rows and 4 features")
    window.menu("Unsupervised", "Explore").sees("clinic.csv")
    expect(window.chart("distributions")).to_contain_text("marker")
    window.menu("Unsupervised", "Hierarchical clustering").sees("Filled 2 missing numbers")
    assert plotted(window, "map") == 120
    table = pd.read_csv(io.BytesIO(window.download(window.page.get_by_role("button", name="Download each row"))))
    drawn = {name: trace["name"] for trace in window.traces("map") for name in trace["hovertext"]}
    assert dict(zip(table["name"], "cluster " + table["cluster"].astype(str), strict=True)) == drawn
    window.menu("Supervised", "Classifiers").sees("Positive: cancer").sees("Training (90 rows)")
    expect(window.chart("roc")).to_contain_text("AUC 0.")

    window.page.reload()
    window.sees("clinic.csv").open("explore?dataset=iris").sees("Iris").choose("dataset", "clinic.csv").sees(
        "clinic.csv"
    )
    stranger = Window(browser, url).open("explore?dataset=upload").sees("no longer here")
    expect(stranger.page.locator("body")).not_to_contain_text("clinic")
    stranger.close()


def test_a_click_from_a_browser_that_has_not_yet_heard_of_an_upload_does_not_undo_it(window):
    page = window.with_a_slow_line().open("data").page
    page.on("request", lambda request: request.method == "PUT" and setattr(window, "is_late", True))
    for name, rows, click, words in [
        ("first.csv", 120, "Edit the cells", "120 rows"),
        ("second.csv", 50, "Types and roles", "Each column's type"),
    ]:
        page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": csv(clinic(rows))})
        window.wait_until_held(f"{rows} rows")
        page.wait_for_timeout(500)  # for the run to end, after which Streamlit takes any old widget for a changed one
        page.get_by_text(click).click()
        window.is_late = False
        window.sees(f"{name}. {words}").settle()
        expect(page.locator(".st-key-dataset input")).to_have_value(name)
        expect(page.locator(".st-key-notices")).to_have_count(0)


def test_a_lesson_that_is_left_alone_asks_the_server_for_nothing_more(window):
    sent = []
    window.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    window.open("regression?view=hand&lesson=introduction&at=3")
    assert len(sent) == 1


def test_a_large_table_gets_a_first_look_that_gives_way_to_the_result(window):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(10_000, 15)).round(2)).add_prefix("v")
    window.open("data").upload(csv(frame), "long.csv").page.goto(f"{window.url}/k-means?view=choose-k&starts=500")
    window.sees("A first look: 5 starts on at most 2,000 random rows")
    expect(window.chart("first-look")).to_contain_text("Silhouette")
    window.page.get_by_text("More settings").click()
    window.page.locator(".st-key-starts input[type=range]").press("Home")
    window.sees("Each k is the best of 1 start").settle()
    expect(window.chart("first-look")).to_have_count(0)
    assert window.traces("sweep")[0]["y"][0] == pytest.approx(15 * 10_000, rel=1e-3)  # of z-scores, for k = 1


@pytest.fixture(scope="module")
def reader(browser, url):
    """One browser for many links, which spares loading the same scripts for each."""
    opened = Window(browser, url)
    yield opened
    opened.close()


@pytest.mark.parametrize("path", [path for pages in MENU.values() for path in pages if path not in ("data", "lessons")])
def test_a_link_opens_each_page_with_its_chart_on_screen(reader, path):
    chart = reader.open("" if path == "home" else path).page.locator(".plot-area").first
    box = chart.bounding_box()
    assert box["y"] + box["height"] <= 720
    assert chart.get_attribute("aria-label")
    assert not reader.problems


def test_each_link_on_the_home_page_leads_to_a_page(window):
    links = window.open("").page.get_by_test_id("stPageLink-NavLink")
    paths = {link.get_attribute("href").partition("?")[0].rpartition("/")[2] for link in links.all()}
    assert paths == {path for pages in MENU.values() for path in pages} - {"home"}
    window.page.get_by_text("Watch a tree of clusters grow").click()
    expect(window.chart("steps")).to_contain_text("Merge 1 of 9")


def test_a_folded_control_is_obeyed_while_closed_and_can_be_opened_and_moved(window):
    page = window.open("classifiers?size=200").sees("Training (150 rows)").page
    expect(page.locator(".st-key-size")).to_have_count(0)
    page.get_by_text("More settings").click()
    page.locator(".st-key-size input[type=range]").press("ArrowRight")
    expect(window.sees("Training (164 rows)").page.locator(".st-key-size")).to_be_visible()


def test_a_slider_redraws_the_same_chart_and_lands_in_the_url(window):
    page = window.open("classifiers?dataset=moons&model=svm&seed=7").page
    before, plot = window.traces("boundary"), window.chart("boundary").element_handle()
    page.locator(".st-key-noise input[type=range]").press("ArrowRight")
    page.wait_for_url("**noise=0.21*")
    assert window.settle().traces("boundary") != before
    assert plot.evaluate("element => element.isConnected")


def test_the_player_steps_in_the_browser_and_its_position_is_a_setting(window):
    page = window.open("hierarchical?view=steps").page
    for _ in range(3):
        page.get_by_role("button", name="Step forward").click()
    page.wait_for_url("**step=4*")
    expect(window.settle().chart("steps")).to_contain_text("Merge 4 of 9")
    expect(window.open("hierarchical?view=steps&step=7").chart("steps")).to_contain_text("Merge 7 of 9")
    page.get_by_role("button", name="Play").click()
    page.wait_for_url("**step=9*")


def test_clicking_the_tree_cuts_it_there(window):
    window.open("hierarchical").page.mouse.click(*window.at("tree", 0.9, 0.17), delay=50)
    window.sees("leaves 2 clusters")
    assert "cut=height" in window.page.url


def test_a_chart_follows_the_theme_and_saves_as_svg_and_png(browser, url):
    window = Window(browser, url, color_scheme="dark").open("classifiers")
    chart = window.chart("boundary")
    assert b"<svg" in window.download(chart.get_by_role("button", name="SVG"))
    picture = Image.open(io.BytesIO(window.download(chart.get_by_role("button", name="PNG"))))
    assert picture.convert("RGB").getpixel((0, 0)) == (0x11, 0x16, 0x1D)
    window.close()


def test_painted_points_can_be_classified(window):
    mouse = window.open("data?view=draw").page.mouse
    for label, down in [("A", 0.2), ("B", 0.8)]:
        window.page.locator(".st-key-brush").get_by_text(label, exact=True).click()
        mouse.move(*window.settle().at("canvas", 0.2, down))
        mouse.down()
        mouse.move(*window.at("canvas", 0.8, down), steps=10)
        mouse.up()
        expect(window.chart("canvas").locator(".legendtext").last).to_have_text(label)
    heights = [pd.Series(trace["y"]).mean() for trace in window.traces("canvas")[:2]]
    assert heights == pytest.approx([8, 2], abs=0.3)
    before = plotted(window, "canvas")
    mouse.click(*window.settle().at("canvas", 0.5, 0.9), delay=50)
    window.sees(f"has {before + 5} points")
    window.menu("Supervised", "Classifiers").sees("My drawing")
    expect(window.chart("roc")).to_contain_text("AUC 1.000")


def test_a_cell_and_a_role_can_be_edited(window):
    page = window.open("data?dataset=students&edit=true").page

    def double_click(across, row):
        box = page.get_by_test_id("stDataFrame").bounding_box()
        page.mouse.click(box["x"] + across * box["width"], box["y"] + 35 * row + 17)
        page.wait_for_timeout(300)
        page.keyboard.press("Enter")

    double_click(0.12, 1)
    page.locator("#portal textarea").fill("Rosalind")
    page.locator("#portal textarea").press("Enter")
    window.sees("Student grades (edited)").settle()
    page.get_by_text("Types and roles").click()
    window.sees("is a guess").settle()
    double_click(0.33, 2)
    page.locator("#portal").get_by_text("ignored").click()
    page.wait_for_url("**role=ignored*Maths*")
    expect(window.menu("Unsupervised", "Hierarchical clustering").chart("tree")).to_contain_text("Rosalind")


def test_pasted_cells_become_the_table(window):
    page = window.open("data").page
    page.get_by_role("button", name="Paste").click()
    page.locator("textarea").fill("mass\tlength\n1,5\t2\n2,5\t3\n4,25\t7\n")
    page.get_by_role("button", name="Use this table").click()
    window.sees("Pasted table").sees("3 rows and 2 features")


def test_markup_in_a_table_is_shown_as_typed(window):
    odd = ":smile: -> www.example.org"
    frame = clinic().rename(columns={"age": MARKUP, "marker": odd}).replace({"cancer": "<i>50%{x}</i>"})
    window.open("data").upload(csv(frame), "<u>my_*file*.csv")
    window.open("classifiers?plane=pair").sees(f"“{MARKUP}”").sees("Positive: <i>50%{x}</i>")
    expect(window.chart("boundary").locator(".xtitle")).to_have_text(MARKUP)
    expect(window.chart("boundary").locator(".legendtext").first).to_have_text("<i>50%{x}</i>")
    for name in (MARKUP, odd):
        alert = window.open(f"classifiers?dataset=upload&target={name}").page.get_by_test_id("stAlert")
        assert f"“{name}”" in alert.inner_text().replace("\u2060", "")
        expect(alert.locator("a, strong, .katex")).to_have_count(0)


def test_a_long_job_shows_progress_and_gives_way_to_the_next_choice(window):
    window.page.goto(f"{window.url}/classifiers?dataset=mnist&plane=slice&model=bagging&bagging-trees=500")
    expect(window.page.get_by_test_id("stProgress")).to_contain_text("Training")
    window.page.get_by_test_id("stStatusWidget").get_by_role("button", name="Stop").click()
    expect(window.page.get_by_test_id("stProgress")).to_be_hidden()
    window.page.reload()
    expect(window.page.get_by_test_id("stProgress")).to_be_visible()
    window.choose("model", "Naive Bayes").sees("Naive Bayes, trained on all 784 features")
    expect(window.page.get_by_test_id("stProgress")).to_have_count(0)
