"""Every view, control and player in a real browser, beside the baseline page in the same run.

python -m benchmarks.controls [example] [long] [wide] [views] [PAGE ...]

A figure is the wait until the charts are first painted, as a multiple of the baseline's. A * marks a wait during
which a progress bar was shown. On the two large tables, a control that several views share is timed in the first.
With `views`, only the opening of each view is timed.
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Locator, Page
from playwright.sync_api import TimeoutError as TookTooLong

from benchmarks import journey
from benchmarks.harness import BASELINE, BASELINE_FLAGS, PeakMemory, chromium, server, streamlit, wait_until_idle
from benchmarks.latency import open_page, press

TABLES = {"example": None, "long": (100_000, 30), "wide": (200, 10_000)}
NOT_TIMED = {"dataset", "target", "features", "positive"}  # they change the problem, not the view of it
PATIENCE = 12_000  # milliseconds
SETTLED = """() => document.querySelector("[data-test-script-state=notRunning]") && probe.received > probe.key
    && [...document.querySelectorAll("[class*=st-key-chart-]")].every((chart) => chart.querySelector(".main-svg"))
    && probe.plots.every((plot) => plot.painted)
    && performance.now() - Math.max(probe.firstPaints().at(-1) ?? 0, probe.received) > 130"""
FIRST_RESULT = f"() => ({SETTLED})() || (probe.hadProgress && probe.plots[0]?.painted)"
FRAMES_PER_SECOND = """async (slider) => {
    const frames = Number(slider.max) + 1, shown = 20, times = [];
    for (let n = 0; n <= shown; n++) {
        slider.value = n % frames;
        slider.dispatchEvent(new Event("input"));
        times.push(await new Promise(requestAnimationFrame));
    }
    return 1000 * shown / (times.at(-1) - times[0]);
}"""


class Wait(NamedTuple):
    times: float  # the baseline's
    had_progress: bool

    def __str__(self) -> str:
        return f"{self.times:.2f}{'*' * self.had_progress}"


class Timer:
    def __init__(self, page: Page, yardstick: Page) -> None:
        self.page, self.yardstick, self.baseline = page, yardstick, 0.0
        self.openings: list[Wait] = []
        self.moves: list[Wait] = []
        self.rates: list[float] = []

    def time_page(self, link: str, each_once: bool, only_views: bool) -> None:
        self.page.goto("about:blank")
        self.yardstick.reload()
        self.yardstick.wait_for_function("probe.quiet(300)")
        self.baseline = statistics.median(press(self.yardstick) for _ in range(3))
        print(f"{link.rpartition('/')[2]}: the baseline takes {self.baseline:.0f} ms")
        timed: set[str] = set()
        for label, opening in self._views(link):
            players = self.page.locator(".player:not([hidden]) input")
            is_finished = self.page.locator("[data-test-script-state=notRunning]").count()
            rates = [player.evaluate(FRAMES_PER_SECOND) for player in players.all() if is_finished]
            moves = {} if only_views else dict(self._controls(timed if each_once else set()))
            parts = [f"opens {opening}", *(f"{key} {wait}" for key, wait in moves.items())]
            print(f"  {label}:", ", ".join([*parts, *(f"{rate:.0f} frames/s" for rate in rates)]), flush=True)
            self.openings += [opening] if opening else []
            self.moves += moves.values()
            self.rates += rates

    def summary(self) -> str:
        def spread(waits: list[Wait], limit: float) -> str:
            over = [wait.had_progress for wait in waits if wait.times > limit]
            median = statistics.median(wait.times for wait in waits) if waits else 0
            return f"median {median:.2f}, {len(over)} over {limit} ({sum(over)} with progress)"

        return (
            f"{len(self.openings)} views: {spread(self.openings, 10)}. "
            f"{len(self.moves)} controls: {spread(self.moves, 1)}. "
            f"{len(self.rates)} players: median {statistics.median(self.rates or [0]):.0f} frames/s, "
            f"{sum(rate < 30 for rate in self.rates)} under 30."
        )

    def _views(self, link: str) -> Iterator[tuple[str, Wait | None]]:
        self.page.goto(link)
        self.page.wait_for_function(
            "document.querySelector('.lectern-lead, .stAlert, .stProgress') && (probe.key = probe.asked)"
        )
        opening, buttons = self._wait(), self.page.locator(".st-key-view button")
        yield next(iter(buttons.all_inner_texts()), ""), opening
        for button in buttons.all()[1:]:
            button.focus()
            yield button.inner_text(), self._press("Space")

    def _controls(self, timed: set[str]) -> Iterator[tuple[str, Wait]]:
        """Each is moved one step, and put back."""
        more = self.page.get_by_test_id("stSidebar").get_by_text("More settings")
        yield from self._visible_controls(timed)
        if more.count():
            self._toggle(more)
            yield from self._visible_controls(timed)
            self._toggle(more)

    def _toggle(self, panel: Locator) -> None:
        self.page.evaluate("probe.reset(); probe.key = performance.now()")
        panel.click()
        self._wait()
        self.page.wait_for_timeout(200)

    def _visible_controls(self, timed: set[str]) -> Iterator[tuple[str, Wait]]:
        sidebar = self.page.get_by_test_id("stSidebar")
        inputs = sidebar.locator("input:not([type=file], [type=text]:not([role=combobox]), :disabled)")
        keys = inputs.filter(visible=True).evaluate_all(
            "all => all.map((input) => input.closest('[class*=st-key-]')?.className.match(/st-key-([^ ]+)/)[1])"
        )
        for key in dict.fromkeys(keys):
            control = sidebar.locator(f'[class~="st-key-{key}"] input').first
            if key and key.partition("-")[0] not in NOT_TIMED and key not in timed and control.count():
                timed.add(key)
                if wait := self._move(control):
                    yield key, wait

    def _move(self, control: Locator) -> Wait | None:
        before = self.page.url
        control.focus()
        if control.get_attribute("role") == "combobox":
            control.click()
            if not (others := self.page.locator("[role=option]:not([aria-selected=true])")).count():
                self.page.keyboard.press("Escape")
                return None
            others.first.hover()
            key = "Enter"
        elif (kind := control.get_attribute("type")) == "range":
            key = "ArrowLeft" if control.input_value() == control.get_attribute("max") else "ArrowRight"
        else:
            key = "Space" if kind == "checkbox" else "ArrowUp"
        wait = self._press(key, FIRST_RESULT)
        self.page.keyboard.press("Escape")
        if self.page.url != before:
            self.page.evaluate("probe.reset(); probe.key = performance.now(); history.back()")
            self._wait(FIRST_RESULT)
        return wait

    def _press(self, key: str, until: str = SETTLED) -> Wait | None:
        self.page.evaluate("probe.reset()")
        self.page.keyboard.press(key)
        with suppress(TookTooLong):
            self.page.wait_for_function("probe.sent > probe.key", polling=40, timeout=1000)
            return self._wait(until)
        return None

    def _wait(self, until: str = SETTLED) -> Wait | None:
        """None if no chart changed."""
        try:
            self.page.wait_for_function(until, polling=60, timeout=PATIENCE)
            paints = self.page.evaluate("probe.firstPaints()")
        except TookTooLong:
            paints = self.page.evaluate("probe.firstPaints()") or [self.page.evaluate("performance.now()")]
        start, had_progress = self.page.evaluate("[probe.key, probe.hadProgress]")
        # Where work is under way, its first result counts; otherwise the last chart does.
        return Wait((paints[0 if had_progress else -1] - start) / self.baseline, had_progress) if paints else None


def main(names: list[str], paths: list[str], only_views: bool) -> None:
    with ExitStack() as stack:
        baseline, _ = stack.enter_context(server(streamlit(BASELINE, *BASELINE_FLAGS), BASELINE.parent))
        browser, folder = stack.enter_context(chromium()), stack.enter_context(tempfile.TemporaryDirectory())
        yardstick = open_page(browser, baseline)
        for name in names:
            with server(streamlit(Path("app.py")), Path.cwd()) as (url, process), PeakMemory(process) as memory:
                page = open_page(browser, f"{url}/classifiers")
                page.set_viewport_size({"width": 1280, "height": 720})
                page.emulate_media(reduced_motion="reduce")  # or a self-starting player would count as an answer
                if shape := TABLES[name]:
                    journey.table(*shape).to_csv(file := Path(folder, f"{name}.csv"), index=False)
                    journey.visit(page, f"{url}/data")
                    journey.upload(page, file)
                wait_until_idle(process)
                timer = Timer(page, yardstick)
                for path in paths:
                    timer.time_page(f"{url}/{path}", bool(shape), only_views)
                print(f"== {name}: {timer.summary()} Peak memory {memory.megabytes:.0f} MB.", flush=True)
                page.close()


if __name__ == "__main__":
    asked = sys.argv[1:]
    main(
        [name for name in TABLES if name in asked] or [*TABLES],
        [p for p in journey.PAGES if p in asked] or journey.PAGES,
        "views" in asked,
    )
