"""A fresh server: who may reach it, and that an installed copy is the same app."""

import http.client
import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
from uv import find_uv_bin
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.harness import family
from driving.browser import Window, server, streamlit
from driving.tables import clinic, csv

ROOT = Path(__file__).parents[2]


def status(url, **headers):
    connection = http.client.HTTPConnection(url.removeprefix("http://"))
    try:
        connection.request("GET", "/", headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


def test_other_host_names_and_other_sites_are_refused(url):
    assert [status(url, Host=host) for host in ("localhost:1", "127.0.0.1", "elsewhere.invalid")] == [200, 200, 400]
    address = url.replace("http", "ws") + "/_stcore/stream"
    with connect(address, origin=url, proxy=None):
        pass
    with pytest.raises(InvalidStatus, match="403"):
        connect(address, origin="http://elsewhere.invalid", proxy=None)


def test_the_server_keeps_to_loopback_and_writes_no_upload_to_disk(browser, tmp_path, monkeypatch):
    # Python's audit hook notes, in the server and its workers, each address reached for and each file opened to write.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        f"log = open({str(tmp_path / 'log')!r}, 'a', buffering=1)\n"
        "def note(event, args):\n"
        "    if event in ('socket.connect', 'socket.getaddrinfo', 'socket.sendto'):\n"
        "        print(event, args, file=log)\n"
        "    elif event == 'open' and args[2] & (os.O_WRONLY | os.O_RDWR) and not isinstance(args[0], int):\n"
        "        print(event, args[0], file=log)\n"
        "sys.addaudithook(note)\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    with server(streamlit(ROOT / "app.py"), ROOT) as (url, process):
        window = Window(browser, url).open("classifiers?model=forest").sees("Random forest").open("data")
        log = (tmp_path / "log").read_text()
        assert "socket" not in log
        window.upload(csv(clinic(60_000))).sees("60,000 rows").close()
        assert set((tmp_path / "log").read_text().splitlines()) <= {*log.splitlines(), f"open {os.devnull}"}
        sockets = [each for member in family(process) for each in member.net_connections()]
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_an_installed_copy_is_the_same_app(browser, tmp_path, monkeypatch, route):
    def call(*command):
        subprocess.run(command, cwd=source, check=True, capture_output=True)

    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".git", ".venv", ".uv", ".*_cache", "__pycache__"))
    monkeypatch.delenv("PYTHONWARNINGS")
    uv = find_uv_bin()
    if route == "wheel":
        call(uv, "build", "--out-dir", tmp_path)  # by way of the source distribution
        [package] = tmp_path.glob("*.whl")
    else:
        call("git", "init")
        call("git", "add", ".")
        call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "All")
        package = f"git+{source.as_uri()}"
    call(uv, "pip", "install", "--no-deps", "--python", sys.executable, "--target", site, package)
    shutil.rmtree(source)
    assert {path.name for path in site.glob("*/") if "dist-info" not in path.name} == {"bin", "ml_lectern"}

    monkeypatch.setenv("PYTHONPATH", str(site))
    with server([str(site / "bin" / "ml-lectern")], tmp_path) as (url, _):
        window = Window(browser, url, color_scheme="light").open("classifiers?dataset=penguins&model=forest")
        window.sees("Palmer penguins").sees("Training (258 rows)")
        assert window.page.locator("h1").evaluate("title => getComputedStyle(title).color") == "rgb(28, 36, 48)"
        assert status(url, Host="elsewhere.invalid") == 400
        window.close()
    script = (
        f"from ml_lectern import ml; assert ml.__file__.startswith({str(site)!r}); "
        "assert len(ml.projection.pca(ml.data.load('students').X).variances) == 5"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
