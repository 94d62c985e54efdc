"""A presenter and students without a browser: votes, steering, the shared table and the join address."""

import socket
import sys
from types import SimpleNamespace

import pytest
import streamlit as st

from components import jobs, server, visitors
from components.classroom import adapters, sessions
from components.classroom.gate import PASSES
from components.classroom.room import Room
from components.lessons.course import Place
from components.lessons.format import Lesson, Step, track
from driving.headless import Tab
from driving.tables import clinic, csv

REGRESSION = Place("introduction", track("introduction"), 3)


class ClassroomTab(Tab):
    """A tab with its own cookies and session ID."""

    current = None

    def __init__(self, cookies):
        self.cookies, self.session_id = cookies, str(id(self))
        ClassroomTab.current = self
        super().__init__()

    def run(self):
        ClassroomTab.current = self
        return super().run()

    def vote(self, choice_index):
        self.app.radio[0].set_value(choice_index)
        return self.run()


def replace_room(old_room, new_room):
    """Rebind `room` in each module that has imported it so far."""
    for name, module in list(sys.modules.items()):
        if name.startswith("components.") and vars(module).get("room", module) is old_room:
            module.room = new_room


@pytest.fixture
def classroom(monkeypatch):
    room, revoked_ids, tabs = Room(), [], []
    monkeypatch.setattr(type(st.context), "cookies", property(lambda _: ClassroomTab.current.cookies))
    monkeypatch.setattr(sessions, "get_session_id", lambda: ClassroomTab.current.session_id)
    monkeypatch.setattr(sessions, "is_connected", lambda session_id: session_id in [tab.session_id for tab in tabs])
    monkeypatch.setattr(sessions, "revoke_downloads", revoked_ids.append)

    def open_tab(visitor_id=None):
        cookies = {PASSES["present"]: room.secret} if visitor_id == "presenter" else {}
        if visitor_id:
            cookies[visitors.COOKIE] = visitor_id
            monkeypatch.setitem(visitors.visitors, visitor_id, visitors.visitors.get(visitor_id, visitors.Visitor()))
        tabs.append(ClassroomTab(cookies))
        return tabs[-1]

    replace_room(None, room)
    yield SimpleNamespace(room=room, open_tab=open_tab, close_tab=tabs.remove, revoked_ids=revoked_ids)
    replace_room(room, None)


def open_step(tab, position):
    return tab.open(position.step.page, position.query)


def test_a_vote_counts_while_exploring_and_once_for_each_browser_without_a_cookie(classroom):
    presenter = open_step(classroom.open_tab("presenter"), REGRESSION)
    student = classroom.open_tab("ann").set("slope", -2.0).vote(1)
    assert student.press("Rejoin the class").app.radio[0].value == 1
    for _ in range(2):
        classroom.open_tab().vote(0)
    assert "Yes, with patience 2 No 1" in presenter.run().text


def test_steps_with_the_same_question_have_separate_tallies(classroom):
    step = Step("Vote", "perceptron", question="Agreed?", choices=["Yes", "No"])
    lesson, presenter = Lesson("Mine", (step, step)), classroom.open_tab("presenter")
    visitors.visitors["presenter"].belongings.lesson = lesson
    open_step(presenter, Place("mine", lesson, 1))
    student = classroom.open_tab("ann").vote(0)
    assert "Yes 1 No 0" in presenter.run().text
    assert "Yes 0 No 0" in presenter.press("Next").text
    assert student.run().app.radio[0].value is None


def test_a_vote_stays_closed_until_it_is_restarted_and_a_rehearsal_does_not_close_it(classroom):
    presenter = open_step(classroom.open_tab("presenter"), REGRESSION).press("Show the answer")
    open_step(presenter, REGRESSION)
    student = classroom.open_tab("ann").vote(1)
    open_step(presenter.press("Show the answer"), REGRESSION)
    student.vote(0)  # from a browser that still shows the open ballot
    assert (student.app.radio[0].disabled, student.app.radio[0].value) == (True, 1)
    assert "patience 0 No 1" in presenter.run().text
    assert "patience 0 No 0" in presenter.press("Restart the closed vote").text
    assert (student.run().app.radio[0].disabled, student.app.radio[0].value) == (False, None)


def test_a_second_tab_steers_only_on_request_and_a_reloaded_tab_at_once(classroom):
    first = classroom.open_tab("presenter").open("perceptron")
    second = classroom.open_tab("presenter").open("lessons")
    classroom.close_tab(first)
    second.run()
    assert classroom.room.view.page == "perceptron"
    classroom.open_tab("presenter").open("metrics")
    assert classroom.room.view.page == "metrics"
    second.press("Present from this tab")
    assert classroom.room.view.page == "lessons"


@pytest.mark.parametrize("action", ["stop", "forget", "replace", "expire"])
def test_the_shared_table_is_revoked_with_its_downloads_copies_and_results(classroom, action):
    presenter = classroom.open_tab("presenter").upload(csv(clinic()), "secret.csv").press("Share my table")
    editor_data = classroom.open_tab("bob") and visitors.visitors["bob"].belongings
    editor_data.tables["edited-class"] = classroom.room.table.derive("edited")
    student = classroom.open_tab("ann").open("explore", dataset="class")
    assert "secret.csv" in student.text
    cache_size = jobs._shared.size

    if action == "stop":
        presenter.press("Stop sharing")
    elif action == "forget":
        presenter.press("Forget my data")
    elif action == "replace":
        presenter.upload(csv(clinic(seed=1)), "other.csv")
    else:
        visitors.visitors["presenter"] = visitors.Visitor()
    assert "not shared now" in student.run().errors
    assert student.session_id in classroom.revoked_ids
    assert not editor_data.tables
    assert action != "stop" or jobs._shared.size < cache_size


@pytest.fixture
def mock_adapters(monkeypatch):
    hosts = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "corp": "10.8.0.2",
        "eth0": "192.0.2.10",
        "eth0:1": "192.0.2.11",
        "eth1": "192.0.2.12",
    }
    statuses = {
        name: SimpleNamespace(isup=name != "eth1", flags="pointopoint" if name == "corp" else "broadcast")
        for name in hosts.keys() - {"eth0:1"}
    }
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=host)] for name, host in hosts.items()}
    mock_psutil = SimpleNamespace(net_if_addrs=lambda: addresses, net_if_stats=lambda: statuses)
    options = {"server.address": "0.0.0.0", "server.port": 8501}
    monkeypatch.setattr(adapters, "psutil", mock_psutil)
    monkeypatch.setattr(server, "st", SimpleNamespace(get_option=options.get))


def test_the_join_link_prefers_a_physical_adapter_and_the_presenter_can_choose_another(classroom, mock_adapters):
    assert list(server.list_public_origins().values()) == ["eth0", "eth0:1", "docker0", "corp"]
    presenter = classroom.open_tab("presenter").open("lessons").press("Invite the class")
    assert presenter.app.code[0].value == f"http://192.0.2.10:8501/join/{classroom.room.code}"
    presenter.set("network", "http://10.8.0.2:8501").open("perceptron").press("Invite the class")
    assert presenter.app.code[0].value == f"http://10.8.0.2:8501/join/{classroom.room.code}"
