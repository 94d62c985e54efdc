"""A presenter and students, on a server started with --classroom and kept to loopback."""

import http.client
from pathlib import Path

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import classroom
from driving.browser import Window
from driving.tables import clinic, csv

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def hall():
    with classroom(ROOT, "--upload-memory", "3") as opened:
        yield opened


@pytest.fixture
def enter(browser, hall):
    windows = []

    def open_window(link):
        windows.append(Window(browser, hall.url).open(link.removeprefix(f"{hall.url}/")))
        return windows[-1]

    yield open_window
    for window in windows:
        window.close()


def status(url, path, method="GET", cookie=""):
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    try:
        connection.request(method, path, headers={"Cookie": cookie})
        return connection.getresponse().status
    finally:
        connection.close()


def press(window, label):
    window.page.get_by_role("button", name=label).click()
    return window.settle()


def sidebar(window):
    return expect(window.page.get_by_test_id("stSidebar"))


def test_without_the_code_nobody_gets_in(hall):
    code = hall.join.rpartition("/")[2]
    for cookie in ("", "ml-lectern-student=wrong", f"ml-lectern-presenter={code}"):
        paths = ["/", "/svm", "/class/events", "/join/wrong", "/join/", f"/present/{code}", "/media/x.csv"]
        assert {status(hall.url, path, cookie=cookie) for path in paths} == {403}
        assert status(hall.url, "/_stcore/upload_file/a/b", "PUT", cookie) == 403
        with pytest.raises(InvalidStatus, match="403"):
            connect(
                hall.url.replace("http", "ws") + "/_stcore/stream", additional_headers={"Cookie": cookie}, proxy=None
            )
    assert status(hall.url, f"/join/{code.upper()}") == 303
    assert status(hall.url, "/", cookie=f"ml-lectern-student={code}") == 200


def test_students_follow_explore_rejoin_and_vote_and_none_of_them_steers(hall, enter):
    presenter = enter(f"{hall.present}/regression?view=hand&lesson=introduction&at=3")
    ann, bob = (enter(hall.join).sees("Make a guess first") for _ in range(2))
    sidebar(presenter).to_contain_text("2 following")
    for student in (ann, bob):
        student.page.get_by_test_id("stRadio").get_by_text("No", exact=True).click()
    expect(presenter.page.locator(".lectern-tally li").last).to_have_text("No 2")
    press(presenter, "Show the answer")
    sidebar(ann).to_contain_text("Least squares is the bottom of the bowl")

    press(ann, "Solve").sees("Rejoin the class")
    sidebar(presenter).to_contain_text("1 following")
    press(ann, "Next")
    bob.sees("Each stick is a miss")
    presenter.open("svm?c=10")
    bob.page.wait_for_url("**/svm?c=10&following=*")
    assert "regression" in ann.page.url
    press(ann, "Rejoin the class").page.wait_for_url("**/svm?c=10&following=*")

    presenter.open("explore?dataset=penguins")
    for student in (ann, bob):
        student.sees("Palmer penguins").settle()
    ann.choose("dataset", "Example: Iris flowers").sees("Rejoin the class")  # back to a default is a change too
    bob.menu("Supervised", "Trees").sees("Rejoin the class")
    assert "following" not in ann.page.url + bob.page.url


@pytest.mark.parametrize(
    ("link", "words"), [("trees?dataset=iris", "Each node is one cut"), ("svm?c=0.1", "ringed rows")]
)
def test_a_student_whose_browser_lags_behind_the_presenter_keeps_following(hall, enter, link, words):
    presenter, student = enter(f"{hall.present}/svm?c=10"), enter(f"{hall.join}/lessons")
    student.with_a_slow_line().open("").sees("ringed rows").is_late = True
    presenter.open(link)
    student.wait_until_held(words)
    student.page.get_by_text("More settings").click()  # no setting changes, but the server is sent the old view
    student.is_late = False
    student.page.wait_for_url(f"**/{link}*")
    expect(student.settle().sees(words).page.get_by_role("button", name="Following")).to_be_visible()
    assert link in student.page.url


def test_a_student_follows_even_while_waiting_for_a_job(hall, enter):
    presenter, student = enter(f"{hall.present}/curse"), enter(hall.join).sees("Curse of dimensionality")
    presenter.page.goto(f"{hall.url}/classifiers?dataset=mnist&plane=slice&model=bagging&bagging-trees=500")
    expect(student.page.get_by_test_id("stProgress")).to_contain_text("Training")
    presenter.open("trees")
    student.sees("Moons").sees("Each node is one cut")


def test_the_presenters_table_reaches_the_class_only_while_shared_and_a_students_never(hall, enter):
    presenter, student = enter(f"{hall.present}/data"), enter(hall.join).sees("Palmer penguins")
    presenter.upload(csv(clinic()), "secret.csv").open("explore?dataset=upload&target=ward")
    student.sees("have not shared")
    assert "secret" not in student.page.content()
    assert "ward" not in student.page.url
    enter(f"{hall.join}/explore?dataset=class").sees("not shared now")

    press(presenter, "Share my table")
    student.sees("secret.csv").page.wait_for_url("**target=ward*")
    explorer = enter(f"{hall.join}/data?dataset=class").sees("secret.csv")
    assert b"ward" in explorer.download(
        explorer.page.get_by_test_id("stDownloadButton").first.locator("button:visible")
    )
    press(presenter, "Stop sharing")
    expect(explorer.sees("not shared now").page.get_by_test_id("stDownloadButton")).to_have_count(0)
    expect(student.sees("have not shared").page.locator("body")).not_to_contain_text("secret.csv")

    enter(f"{hall.join}/data").upload(csv(clinic(seed=1)), "private.csv")
    assert all("private.csv" not in window.settle().page.content() for window in (presenter, student))


def test_a_follower_survives_a_reload_a_failed_event_stream_and_the_presenters_second_tab(hall, enter):
    presenter, student = enter(f"{hall.present}/perceptron"), enter(hall.join).sees("Perceptron")
    student.page.route("**/class/events", lambda route: route.fulfill(status=502), times=1)
    student.page.reload()
    expect(student.page.get_by_role("button", name="Following")).to_be_visible()
    second_tab = enter(f"{hall.present}/lessons")
    presenter.open("metrics")
    student.page.wait_for_url("**/metrics?following=*")
    press(second_tab, "Present from this tab")
    student.page.wait_for_url("**/lessons?following=*")


def test_past_the_servers_bound_an_upload_is_refused_and_nothing_is_lost(hall, enter):
    student = enter(f"{hall.join}/data").upload(csv(clinic()), "small.csv").sees("120 rows").settle()
    student.upload(csv(clinic(30_000)), "large.csv").sees("left for uploads").sees("small.csv")
