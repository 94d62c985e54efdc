"""The networks beside scikit-learn's, and their pages beside the baseline.

python -m benchmarks.networks        (from the project's root)
"""

import contextlib
import os
import statistics
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import Browser
from sklearn.datasets import make_circles
from sklearn.neural_network import BernoulliRBM, MLPClassifier
from threadpoolctl import threadpool_limits

from benchmarks.harness import BASELINE, BASELINE_FLAGS, chromium, family, server, streamlit, wait_until_idle
from benchmarks.latency import open_page, press
from benchmarks.timing import seconds
from components.workers import ONE_THREAD
from ml.belief_nets import boltzmann
from ml.networks.dense import Dense
from ml.networks.digits import load_digits
from ml.networks.losses import cross_entropy
from ml.networks.training import Examples, Recipe, last, train

RUNS = {
    "convolution": ("training", "shift"),
    "belief-nets": ("features", "pretraining", "autoencoder"),
    "sequences": ("forecast", "memory", "tree", "contest"),
    "higgs": ("learning",),
}
_PLAY = """async () => {
    const button = document.querySelector(".st-key-chart-network .play");
    const until = async (text) => { while (button.textContent !== text) await new Promise(requestAnimationFrame); };
    await until("Play");
    probe.reset();
    const start = performance.now();
    button.click();
    await until("Play");
    return (1000 * Number(button.parentElement.querySelector("input").max)) / (performance.now() - start);
}"""


def dense_speed() -> None:
    x, y = make_circles(500, noise=0.1, random_state=0)

    def ours(epochs: int) -> None:
        last(train(Dense((2, 8, 8, 1)), cross_entropy, Examples(x, y), Recipe(epochs, 0.03, 10, "sgd")))

    peer = MLPClassifier((8, 8), "tanh", solver="sgd", batch_size=10, momentum=0, max_iter=100, n_iter_no_change=100)
    ours(1)
    pairs = [(2000 / seconds(partial(ours, 2000)), 100 / seconds(partial(peer.fit, x, y))) for _ in range(3)]
    fast, slow = (statistics.median(speeds) for speeds in zip(*pairs, strict=True))
    print(f"2-8-8-1, epochs a second: {fast:,.0f}; MLPClassifier {slow:,.0f}; {fast / slow:.1f}x (target 15x)")


def machine_speed() -> None:
    """The time to rebuild held-out digits as well as BernoulliRBM does. It uses persistent CD, and ours CD-1."""
    training, test = (digits.flat for digits in load_digits())

    def ours(epochs: int) -> float:
        end = last(boltzmann.contrast(boltzmann.Machine(784, 100), training, epochs, 0))
        return boltzmann.reconstruction_error(end.weights, test)

    print(f"RBM, compiling and one epoch: {seconds(partial(ours, 1)):.2f} s")
    for batch, rate in [(10, 0.02), (50, 0.1)]:
        peer = BernoulliRBM(100, learning_rate=rate, batch_size=batch, n_iter=15, random_state=0)
        theirs = seconds(partial(peer.fit, training))
        weights = {"W": peer.components_.T, "a": peer.intercept_visible_, "b": peer.intercept_hidden_}
        error = boltzmann.reconstruction_error(weights, test)
        epochs = next(epochs for epochs in range(1, 100) if ours(epochs) <= error)
        taken = seconds(partial(ours, epochs))
        print(
            f"RBM to an error of {error:.4f}: {taken:.2f} s for {epochs} epochs; BernoulliRBM (batch {batch}) "
            f"{theirs:.2f} s for 15; {theirs / taken:.1f}x (target 2x)"
        )


def memory_over_shapes() -> None:
    examples, sizes = Examples(np.zeros((10, 2)), np.zeros(10)), []
    for units in range(1, 97):
        last(train(Dense((2, units, 1)), cross_entropy, examples, Recipe(1, optimiser="sgd")))
        sizes.append(psutil.Process().memory_info().rss / 1e6)
    print("Memory after 32, 64 and 96 shapes: {:.0f}, {:.0f} and {:.0f} MB".format(*sizes[31::32]))


def playground(browser: Browser, url: str, baseline: float) -> None:
    page, sent = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.add_init_script(path=Path(__file__).with_name("probe.js"))
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: sent.append(len(frame))))
    page.goto(f"{url}/network")
    page.wait_for_function("probe.quiet(500)", polling=60, timeout=60_000)
    print(f"Playground: {page.evaluate(_PLAY):.0f} frames a second (target 30)")
    for key in ("rate", "units"):
        waits = []
        for _ in range(3):
            sent.clear()
            page.locator(f".st-key-{key} input[type=range]").focus()
            page.evaluate("probe.reset()")
            page.keyboard.press("ArrowLeft")
            page.wait_for_function("probe.quiet(300)", polling=60, timeout=60_000)
            waits.append((page.evaluate("probe.plots[0].painted - probe.key"), sum(sent) / 1e6))
        wait, megabytes = statistics.median(wait for wait, _ in waits), max(size for _, size in waits)
        print(f"  new {key}: moves in {wait:.0f} ms, {wait / baseline:.1f}x (target 3x); {megabytes:.1f} MB (target 2)")
    page.close()


def default_run(browser: Browser, url: str, link: str, process: psutil.Process, baseline: float) -> None:
    page, peak = browser.new_page(viewport={"width": 1280, "height": 720}), 0
    page.add_init_script(path=Path(__file__).with_name("probe.js"))
    page.goto(f"{url}/{link}")
    deadline = time.monotonic() + 60
    while not page.evaluate("probe.quiet(300)") and time.monotonic() < deadline:
        peak = max(peak, *(worker.memory_info().rss for worker in family(process)[1:]))
        time.sleep(0.2)
    first, end = page.evaluate("[0, -1].map((n) => probe.plots.at(n).painted - probe.asked)")
    print(f"  {link}: first frame {first / baseline:.1f}x, ends after {end / 1000:.1f} s, {peak / 1e6:.0f} MB")
    page.close()


def pages() -> None:
    with contextlib.ExitStack() as stack:
        plain, _ = stack.enter_context(server(streamlit(BASELINE, *BASELINE_FLAGS), BASELINE.parent))
        url, process = stack.enter_context(server(streamlit(Path("app.py")), Path.cwd()))
        browser = stack.enter_context(chromium())
        page = open_page(browser, f"{plain}/?model=svm")
        wait_until_idle(process)
        baseline = statistics.median(press(page) for _ in range(9))
        page.close()
        print(f"Baseline repaint: {baseline:.0f} ms")
        playground(browser, url, baseline)
        print("Default runs (targets: 10x, 15 s, 1,500 MB a worker)")
        for path, views in RUNS.items():
            for view in views:
                default_run(browser, url, f"{path}?view={view}", process, baseline)


if __name__ == "__main__":
    pages()
    os.environ.update(ONE_THREAD)  # as in a worker; jax has not been loaded yet
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        dense_speed()
        machine_speed()
        memory_over_shapes()
