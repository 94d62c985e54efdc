// Draws what chart.py sends. All maths stays in Python.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: "reset" };
const AT_ONCE = { mode: "immediate", transition: { duration: 0 }, frame: { duration: 0, redraw: false } };
const POINTER_HELP = "Arrows move the pointer (faster with Shift). Enter clicks. Space holds and lets go.";
const MARKUP = `
  <div class="frame">
    <div class="plot-area" role="img"></div>
    <div class="pointer" role="application" tabindex="0" aria-label="${POINTER_HELP}" hidden></div>
    <p class="pointer-help" aria-hidden="true">${POINTER_HELP}</p>
  </div>
  <div class="save"><button value="svg" title="Save as SVG">SVG</button> <button value="png" title="Save as PNG">PNG</button></div>
  <div class="player" hidden>
    <button class="play">Play</button>
    <button value="-1" aria-label="Step back">‹</button><button value="1" aria-label="Step forward">›</button>
    <input type="range" min="0" aria-label="Step">
  </div>
  <p class="caption" hidden></p>`;

export default function (component) {
  const chart = (component.parentElement.lecternChart ??= new Chart(component.parentElement));
  chart.update(component);
  return () => chart.remove();
}

function loadPlotly(src) {
  return (window.plotlyLoaded ??= new Promise((onload, onerror) => {
    window.PlotlyConfig = { MathJaxConfig: "local" };
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

const tip = (event) => event.changedTouches?.[0] ?? event; // of a finger or of the mouse
const nearest = (gaps) => gaps.indexOf(Math.min(...gaps));

class Chart {
  constructor(parent) {
    this.parent = parent;
    this.reported = [];
    this.draws = 0;
    this.root = Object.assign(document.createElement("div"), { className: "lectern-chart", innerHTML: MARKUP });
    parent.append(this.root);
    const find = (selector) => this.root.querySelector(selector);
    [this.plot, this.player, this.play, this.slider, this.caption] = [".plot-area", ".player", ".play", "input", ".caption"].map(find);

    steerByKeys((this.pointer = find(".pointer")));
    find(".save").onclick = ({ target }) => target.value && this.save(target.value);
    this.play.onclick = () => (this.timer ? this.rest() : this.start());
    for (const button of this.player.querySelectorAll("button[value]"))
      button.onclick = () => (this.show(this.position + Number(button.value)), this.rest());
    this.slider.oninput = () => (this.stop(), this.show(this.slider.valueAsNumber));
    this.slider.onchange = () => this.rest();
    this.observer = new ResizeObserver(([{ contentRect }]) => {
      this.size = { width: Math.floor(contentRect.width), height: Math.floor(contentRect.height) };
      if (this.figure) this.draw();
    });
    this.observer.observe(this.plot);
  }

  async update({ data, setTriggerValue }) {
    this.report = setTriggerValue;
    this.root.style.setProperty("--share", data.height);
    await loadPlotly(data.library);

    const style = getComputedStyle(this.parent);
    let text = data.figure;
    for (const [colour, variable] of Object.entries(data.themed))
      text = text.replaceAll(`"${colour}"`, JSON.stringify(style.getPropertyValue(variable).trim()));
    // The server echoes each position that we report. By then the user may have moved on, so an echo moves nothing.
    const isEcho = this.reported.includes(data.position);
    if (data.position === this.reported.at(-1)) this.reported = [];
    const isNew = text !== this.text;
    const moved = !isEcho && data.position !== this.settings?.position;
    const hasGrown = this.settings?.growing;
    this.settings = data;
    this.pointer.hidden = data.listening.every((event) => event === "step");
    if (!isNew && !moved) return;

    this.text = text;
    this.figure = JSON.parse(text);
    this.figure.layout.font.family = style.fontFamily;
    const frames = this.figure.frames?.length ?? 0;
    this.plot.ariaLabel = this.figure.layout.meta;
    const { xaxis, xaxis2, annotations } = this.figure.layout;
    this.root.classList.toggle("panels", Boolean(xaxis2 || annotations?.length > 4 || (frames && xaxis?.visible === false)));
    this.player.hidden = this.caption.hidden = !frames;
    this.slider.max = Math.max(frames - 1, 0);
    if (isNew && data.playFrom !== null && !matchMedia("(prefers-reduced-motion)").matches) {
      this.show(hasGrown ? this.position : data.playFrom);
      if (!hasGrown || this.isUnasked) this.start(true);
    } else this.show(this.timer || isEcho ? this.position : data.position);
  }

  show(position) {
    const before = this.figure === this.drawn && this.figure.frames?.[this.position];
    this.slider.value = position;
    this.position = this.slider.valueAsNumber;
    this.caption.textContent = this.slider.ariaValueText = this.figure.frames?.[this.position].name ?? "";
    before ? this.turn(before) : this.draw();
  }

  draw() {
    if (!this.size?.width || !this.root.isConnected) return;
    const { data, layout } = atFrame(this.figure, this.figure.frames?.[this.position]);
    const isFirst = !this.plot.on;
    this.drawn = this.figure;
    this.draws++;
    Plotly.react(this.plot, data, this.dressed(layout), CONFIG);
    if (isFirst) this.listen();
  }

  // From one frame to another, redrawing only the traces that change is two or three times quicker.
  turn(before) {
    const frame = this.figure.frames[this.position];
    const [was, now] = [before, frame].map((each) => atFrame(this.figure, each));
    const changed = [...new Set([...before.traces, ...frame.traces])].filter((n) => differ(was.data[n], now.data[n]));
    if (!changed.every((n) => canAnimate(was.data[n], now.data[n], now.layout))) return this.draw();
    if (changed.length) {
      const traces = withEveryLayer(changed, now.data);
      Plotly.animate(this.plot, { traces, data: traces.map((n) => now.data[n]) }, AT_ONCE).catch(() => {});
    }
    if (differ(before.layout, frame.layout)) Plotly.react(this.plot, this.plot.data, this.dressed(now.layout), CONFIG);
  }

  dressed(layout) {
    const listening = (event) => this.settings.listening.includes(event);
    Object.assign(layout, this.size, { clickanywhere: listening("click"), datarevision: this.draws });
    if (matchMedia("(pointer: coarse)").matches && !layout.scene) layout.dragmode = false; // a finger scrolls the page
    if (listening("lasso")) layout.dragmode = "lasso";
    if (listening("stroke")) layout.dragmode = "drawopenpath";
    return layout;
  }

  listen() {
    const send = (event, value) => this.settings.listening.includes(event) && this.report(event, value);
    this.plot.on("plotly_click", ({ points: [point], xvals, yvals }) =>
      send("click", {
        x: xvals?.[0] ?? point?.x,
        y: yvals?.[0] ?? point?.y,
        item: point?.customdata ?? null,
        plot: this.pressed ?? null,
      }),
    );
    // Plotly also emits an empty selection when a redraw removes the outline. Only a gesture is reported.
    let isSelecting = false;
    this.plot.on("plotly_selecting", () => (isSelecting = true));
    this.plot.on("plotly_selected", (lasso) => {
      if (isSelecting && lasso) send("lasso", lasso.points.map((point) => point.customdata));
      isSelecting = false;
    });
    this.plot.on("plotly_deselect", () => send("lasso", []));
    this.plot.on("plotly_relayout", ({ shapes }) => {
      const path = shapes?.at(-1)?.path;
      if (path) send("stroke", path.slice(1).split("L").map((point) => point.split(",").map(Number)));
    });
    for (const type of ["mousedown", "touchstart"])
      this.plot.addEventListener(type, (down) => down.target.matches(".nsewdrag") && this.press(down), true);
  }

  // What Plotly has no event for: a stroke of no length, a dragged point, and scrubbing by dragging across the plot.
  press(down) {
    this.pressed = down.target.dataset.subplot;
    if (this.pressed !== "xy" || down.button) return;
    const box = down.target.getBoundingClientRect();
    const [[left, right], [bottom, top]] = [this.plot.layout.xaxis.range, this.plot.layout.yaxis.range];
    const [across, up] = [(right - left) / box.width, (top - bottom) / box.height];
    const placeOf = (event) => ({
      x: left + across * Math.min(Math.max(tip(event).clientX - box.left, 0), box.width),
      y: bottom + up * Math.min(Math.max(box.bottom - tip(event).clientY, 0), box.height),
    });
    const isStill = (event) => Math.hypot(tip(event).clientX - tip(down).clientX, tip(event).clientY - tip(down).clientY) < 3;
    const follow = (move, release) => {
      const done = new AbortController();
      const [source, moved, lifted] = down.touches ? [down.target, "touchmove", "touchend"] : [window, "mousemove", "mouseup"];
      if (down.touches) down.preventDefault();
      source.addEventListener(moved, move, { signal: done.signal });
      source.addEventListener(lifted, (event) => (done.abort(), release(event)), { signal: done.signal });
    };
    const start = placeOf(down);
    const { listening, scrub } = this.settings;

    if (listening.includes("stroke")) {
      follow(null, (event) => isStill(event) && this.report("stroke", [[start.x, start.y]]));
    } else if (scrub) {
      down.stopPropagation();
      const move = (event) => this.show(nearest(scrub.map((x) => Math.abs(x - placeOf(event).x))));
      this.stop();
      move(down);
      follow(move, () => this.rest());
    } else if (listening.includes("drag")) {
      const items = this.figure.data.flatMap((trace) => trace.customdata?.map((item, n) => ({ trace, item, n })) ?? []);
      const gaps = items.map(({ trace, n }) => Math.hypot((trace.x[n] - start.x) / across, (trace.y[n] - start.y) / up));
      if (!(gaps[nearest(gaps)] < 14)) return;
      down.stopPropagation();
      const { trace, item, n } = items[nearest(gaps)];
      const move = (event) => {
        [trace.x, trace.y] = [trace.x.with(n, placeOf(event).x), trace.y.with(n, placeOf(event).y)];
        this.text = null; // so that the server's answer is drawn even if it is the figure it last sent
        this.draw();
      };
      follow(move, (event) => this.report(isStill(event) ? "click" : "drag", { ...placeOf(event), item, plot: "xy" }));
    }
  }

  // Play that nobody asked for ends on the frame that the server already has, so it reports nothing.
  start(isUnasked = false) {
    this.stop();
    this.isUnasked = isUnasked;
    if (!isUnasked && this.position === Number(this.slider.max)) this.show(0);
    this.play.textContent = "Pause";
    this.timer = setInterval(() => {
      this.show(this.position + 1);
      if (this.position === Number(this.slider.max)) isUnasked ? this.stop() : this.rest();
    }, 1000 / this.settings.framesPerSecond);
  }

  stop() {
    this.timer = clearInterval(this.timer);
    this.play.textContent = "Play";
  }

  rest() {
    this.stop();
    this.draw();
    this.isUnasked = false;
    if (!this.settings.listening.includes("step")) return;
    this.reported.push(this.position);
    this.report("step", this.position);
  }

  save(format) {
    Plotly.downloadImage(this.plot, { format, ...this.size, scale: format === "png" ? 3 : 1, filename: "ml-lectern-chart" });
  }

  remove() {
    this.stop();
    this.observer.disconnect();
    window.Plotly?.purge(this.plot);
    this.root.remove();
    delete this.parent.lecternChart;
  }
}
