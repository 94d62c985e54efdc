"""The app on a real server, in a real browser."""

from playwright.sync_api import expect

from benchmarks.harness import chromium, server, streamlit

__all__ = ["Window", "chromium", "server", "streamlit"]

expect.set_options(timeout=60_000)


class Window:
    """One user's browser at 1280 x 720. It notes each script error, and each request that leaves the app's server."""

    def __init__(self, browser, url, **options):
        self.url, self.problems = url, []
        self.page = browser.new_context(viewport={"width": 1280, "height": 720}, **options).new_page()
        self.page.set_default_timeout(60_000)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on(
            "request",
            lambda request: request.url.startswith((url, "blob:", "data:")) or self.problems.append(request.url),
        )

    def with_a_slow_line(self):
        """From the next `open`, what the server sends waits in `held` while `is_late`."""
        self.held, self.is_late = [], False

        def delay(browser_side):
            def pass_on(message):
                self.held.append(message)
                while self.held and not self.is_late:
                    browser_side.send(self.held.pop(0))

            browser_side.connect_to_server().on_message(pass_on)

        self.page.route_web_socket("**/stream", delay)
        return self

    def wait_until_held(self, text):
        for _ in range(1200):
            if any(text.encode() in message for message in self.held):
                return
            self.page.wait_for_timeout(50)
        raise AssertionError(f"the server did not send {text!r}")

    def open(self, link):
        self.page.goto(f"{self.url}/{link}")
        self.page.locator("h1").wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has stopped, and stayed stopped, and every chart is drawn."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """() => {
                const isDrawn = (chart) => chart.querySelector(".plot-area")?.data;
                const idle = document.querySelector("[data-test-script-state=notRunning]")
                    && [...document.querySelectorAll("[class*=st-key-chart-]")].every(isDrawn);
                if (!idle) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 500;
            }""",
            polling=20,
            timeout=240_000,  # workers have a low priority, and on a new machine UMAP must first compile
        )
        assert not self.page.get_by_test_id("stException").all_inner_texts()
        return self

    def menu(self, section, title):
        self.page.get_by_test_id("stHeader").get_by_text(section, exact=True).click()
        self.page.get_by_role("menuitem", name=title, exact=True).click()
        expect(self.page.locator("h1")).to_have_text(title)
        return self.settle()

    def upload(self, content, name="table.csv"):
        self.page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})
        return self.sees(name).settle()

    def choose(self, key, label):
        self.page.locator(f".st-key-{key} input").click()
        self.page.locator(f".st-key-{key} input").fill(label)
        self.page.get_by_role("option", name=label, exact=True).click()
        return self.settle()

    def sees(self, text):
        expect(self.page.get_by_test_id("stMain")).to_contain_text(text)
        return self

    def chart(self, key):
        return self.page.locator(f".st-key-chart-{key} .lectern-chart")

    def traces(self, key):
        return self.chart(key).locator(".plot-area").evaluate("plot => plot.data")

    def at(self, chart, across, down, plot="xy"):
        """A place on the screen, given as shares of a plot's width and height."""
        box = self.chart(chart).locator(f".nsewdrag[data-subplot={plot}]").bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def place_of(self, chart, x, y):
        """The same, given in the first plot's own units."""
        layout = self.chart(chart).locator(".plot-area").evaluate("plot => plot.layout")
        (left, right), (bottom, top) = layout["xaxis"]["range"], layout["yaxis"]["range"]
        return self.at(chart, (x - left) / (right - left), (top - y) / (top - bottom))

    def drag(self, *places):
        self.page.mouse.move(*places[0])
        self.page.mouse.down()
        for place in places[1:]:
            self.page.mouse.move(*place, steps=5)
        self.page.mouse.up()
        return self

    def download(self, button):
        button = self.page.get_by_role("button", name=button) if isinstance(button, str) else button
        with self.page.expect_download() as download:
            button.click()
        return download.value.path().read_bytes()

    def close(self):
        self.page.context.close()
        assert not self.problems
