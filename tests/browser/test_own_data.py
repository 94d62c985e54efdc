"""What only a browser shows about a user's own data: editing, cookies and downloads."""

import io
import shutil

import pandas as pd
from playwright.sync_api import expect

from benchmarks.harness import BROWSERS, OFFLINE
from driving.browser import Window
from driving.tables import clinic, csv


def click_cell(page, x_fraction, row_index):
    box = page.get_by_test_id("stDataFrame").bounding_box()
    page.mouse.click(box["x"] + x_fraction * box["width"], box["y"] + 35 * row_index + 52)
    page.wait_for_timeout(300)


def type_value(window, text):
    """Replace the selected cell's value. The selection then moves down, as in a spreadsheet."""
    window.page.keyboard.press("Enter")
    window.page.locator("#portal input").fill(text)
    window.page.locator("#portal input").press("Enter")
    window.settle()


def download_ages(window):
    return pd.read_csv(io.BytesIO(window.download("Download the cleaned table")))["age"]


def test_edits_keep_the_scroll_position_survive_editing_the_original_and_can_be_undone(window):
    page = window.open("data").upload(csv(clinic()), "clinic.csv").open("data?dataset=upload&edit=true").page
    page.locator(".dvn-scroller").evaluate("grid => grid.scrollTo(0, 35 * 50)")
    click_cell(page, 0.3, 1)
    type_value(window, "101")
    type_value(window, "102")
    window.sees("clinic.csv (edited)")
    assert list(download_ages(window)[51:53]) == [101, 102]

    window.choose("dataset", "clinic.csv")
    click_cell(page, 0.3, 0)
    type_value(window, "103")
    window.sees("clinic.csv (edited 2)")
    page.get_by_role("button", name="Undo the last change").click()
    expect(page.get_by_test_id("stMain")).not_to_contain_text("(edited")
    ages = download_ages(window.settle().choose("dataset", "clinic.csv (edited)"))
    assert list(ages[ages > 100]) == [101, 102]


def test_the_address_of_a_download_answers_only_the_browser_that_asked_for_it(window, browser, url):
    window.open("data").upload(csv(clinic()))
    with window.page.expect_download() as download:
        window.page.get_by_role("button", name="Download the cleaned table").click()
    assert b"P007" in window.page.request.get(download.value.url).body()
    stranger = Window(browser, url).open("data")
    assert stranger.page.request.get(download.value.url).status == 404
    stranger.close()


def test_an_upload_survives_a_reload_after_a_restart_of_the_browser(browser, url, tmp_path):
    options = {"executable_path": next(filter(None, map(shutil.which, BROWSERS)), None), "args": OFFLINE}
    for is_restarted in (False, True):
        with browser.browser_type.launch_persistent_context(tmp_path, **options) as context:
            page = context.new_page()
            page.set_default_timeout(60_000)
            page.goto(url)
            page.get_by_test_id("stHeader").get_by_text("Start", exact=True).click()
            if is_restarted:
                page.get_by_role("menuitem", name="Data", exact=True).click()
                page.set_input_files(
                    "input[type=file]", {"name": "mine.csv", "mimeType": "text/csv", "buffer": csv(clinic())}
                )
                page.wait_for_url("**dataset=upload**")
                page.reload()
                expect(page.get_by_test_id("stMain")).to_contain_text("mine.csv. 120 rows")
