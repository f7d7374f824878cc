// A waveform or a spectrum that can be zoomed and read off. Its height follows what is in view.
import { button, make, rounded } from "./dom.js";
import { AXIS, CONFIG, keepDrawn, LAYOUT, loadPlotly, saveButton, traceSwitch } from "./plotly.js";

const SNAP_PIXELS = 6;
const LOG_DECADES = 3;
const OVERLAY = { color: "#56b4e9", width: 1.5 };

export class Chart {
  #due = false;

  // A chart with `shaftHz` is a spectrum. `leastTop` keeps faint peaks from being blown up in the first view.
  constructor(parent, curve, { title, note, name, quantity, unit, span, shaftHz, leastTop = 0, band, tall }) {
    Object.assign(this, { curve, quantity, unit, shaftHz, leastTop, band });
    this.home = this.range = [span[0], Math.min(span[1], curve.end)];
    this.curves = new Map(); // by role: the main one, and an overlay
    this.layers = []; // functions that give further traces and labels for the present view
    this.onPick = () => {};
    this.plot = make("div", { className: `plot ${tall ? "tall" : ""}`, role: "img", ariaLabel: title });
    this.switches = make("div", { className: "line switches" });
    const hint = `Drag to zoom. Point at the curve to read it${shaftHz ? ", and click a peak to put the cursor on it" : ""}.`;
    this.readout = make("p", { className: "readout" }, hint);
    const heading = make("h3", {}, title, " ", make("span", { className: "note" }, note));
    this.logarithmic = shaftHz && this.addSwitch("log scale", {}, false);
    this.element = make(
      "div",
      { className: "chart" },
      make("div", { className: "line" }, heading, this.#tools(title)),
    );
    this.element.append(this.switches, this.plot, this.readout);
    parent.append(this.element);
    this.#setCurve("main", curve, name, { color: "#1b1f24", width: 1 });
    keepDrawn(this.plot, () => this.draw());
  }

  setOverlay(curve, name) {
    this.#setCurve("overlay", curve, name, OVERLAY);
    this.draw();
  }

  // Adds a tick box, and returns an object whose `on` follows it.
  addSwitch(name, look, on) {
    const state = { on };
    state.label = traceSwitch(name, look, on, checked => {
      state.on = checked;
      this.draw();
    });
    this.switches.append(state.label);
    return state;
  }

  describe({ x, y }) {
    const place = this.shaftHz
      ? `${x.toFixed(2)} Hz, ${(x / this.shaftHz).toFixed(3)} orders`
      : `${x.toFixed(5)} s`;
    return `${place}: ${this.quantity} ${rounded(y)} ${this.unit}`.trim();
  }

  zoom([from, to]) {
    const { start, end, step } = this.curve;
    const width = Math.min(Math.max(to - from, 10 * step), end - start);
    const left = Math.min(Math.max((from + to - width) / 2, start), end - width);
    this.range = [left, left + width];
    this.draw();
  }

  // Draws once, however often it is asked before the next frame.
  async draw() {
    if (this.#due) return;
    this.#due = true;
    const Plotly = await loadPlotly();
    await new Promise(requestAnimationFrame);
    this.#due = false;
    const pixels = this.plot.clientWidth;
    if (!pixels) return;
    const lines = [...this.curves.values()]
      .filter(each => each.on)
      .map(({ curve, line }) => ({
        ...curve.thinned(this.range, pixels),
        mode: "lines",
        line,
        hoverinfo: "none",
      }));
    const heights = this.#heights(lines[0]?.y ?? [1]);
    const layers = this.layers.map(layer => layer(heights));
    const marks = layers.flatMap(layer => layer.traces).map(trace => ({ ...trace, hoverinfo: "skip" }));
    const orders = this.shaftHz ? [{ x: [], y: [], xaxis: "x2" }] : []; // An axis is drawn only if a trace uses it.
    const layout = { ...this.#layout(heights), annotations: layers.flatMap(layer => layer.labels ?? []) };
    const first = !this.plot.layout;
    const drawing = Plotly.react(this.plot, [...marks, ...lines.reverse(), ...orders], layout, CONFIG);
    if (first) this.#listen();
    await drawing;
  }

  #setCurve(role, curve, name, line) {
    this.curves.get(role)?.label.remove();
    const state = Object.assign(this.addSwitch(name, line, true), { curve, line });
    this.curves.get("main")?.label.after(state.label);
    this.curves.set(role, state);
  }

  // The first curve alone sets the height, so that an overlay never dwarfs it.
  #heights(values) {
    const peak = 1.12 * Math.max(...values.map(Math.abs)) || 1;
    const top = this.range === this.home ? Math.max(peak, this.leastTop) : peak;
    if (!this.shaftHz) return [-top, top];
    return this.logarithmic?.on ? [top / 10 ** LOG_DECADES, 2 * top] : [0, top];
  }

  #layout(heights) {
    const logarithmic = this.logarithmic?.on;
    const title = text => ({ text, standoff: 4 });
    const spike = {
      showspikes: true,
      spikemode: "across",
      spikethickness: 1,
      spikedash: "solid",
      spikecolor: "#8b949e",
    };
    const orders = {
      overlaying: "x",
      side: "top",
      showgrid: false,
      tickmode: "auto",
      title: title("order (multiple of the shaft speed)"),
    };
    // A file's unit is the user's text, which Plotly would read as markup.
    const unit = this.unit.replace(/[<&]/g, letter => `&#${letter.charCodeAt(0)};`);
    const shade = {
      type: "rect",
      yref: "paper",
      y0: 0,
      y1: 1,
      layer: "below",
      fillcolor: "#fdf0d5",
      line: { width: 0 },
    };
    return {
      ...LAYOUT,
      width: this.plot.clientWidth,
      height: this.plot.clientHeight,
      margin: { l: 54, r: 10, t: this.shaftHz ? 36 : 8, b: 38 },
      xaxis: {
        ...AXIS,
        ...spike,
        range: [...this.range],
        title: title(this.shaftHz ? "frequency (Hz)" : "time (s)"),
        exponentformat: "none",
      },
      ...(this.shaftHz && {
        xaxis2: { ...AXIS, ...orders, range: this.range.map(hertz => hertz / this.shaftHz) },
      }),
      yaxis: {
        ...AXIS,
        type: logarithmic ? "log" : "linear",
        range: logarithmic ? heights.map(Math.log10) : heights,
        dtick: logarithmic ? 1 : undefined,
        exponentformat: "e",
        fixedrange: true,
        title: title(unit ? `${this.quantity} (${unit})` : this.quantity),
      },
      shapes: this.band ? [{ ...shade, x0: this.band[0], x1: this.band[1] }] : [],
    };
  }

  #listen() {
    const snapped = event => {
      const reach = (SNAP_PIXELS * (this.range[1] - this.range[0])) / this.plot.clientWidth;
      const { curve } = [...this.curves.values()].find(each => each.on);
      const point = curve.peak(event.points[0].x, reach);
      this.readout.textContent = this.describe(point);
      return point;
    };
    this.plot.on("plotly_hover", snapped);
    this.plot.on("plotly_click", event => this.onPick(snapped(event)));
    this.plot.on("plotly_doubleclick", () => this.#goHome());
    this.plot.on(
      "plotly_relayout",
      changes => Object.keys(changes).length && this.zoom(this.plot.layout.xaxis.range),
    );
  }

  #goHome() {
    this.range = this.home;
    this.draw();
  }

  #tools(title) {
    // Each end moves by a share of the width in view.
    const move = (left, right) => () => {
      const [from, to] = this.range;
      this.zoom([from + left * (to - from), to + right * (to - from)]);
    };
    return make(
      "div",
      { className: "tools" },
      this.logarithmic?.label,
      button("+", move(0.25, -0.25), "Zoom in"),
      button("−", move(-0.5, 0.5), "Zoom out"),
      button("‹", move(-0.5, -0.5), "Move left"),
      button("›", move(0.5, 0.5), "Move right"),
      button("All", () => this.zoom([this.curve.start, this.curve.end]), "Show all"),
      button("Reset", () => this.#goHome(), "Reset the zoom"),
      saveButton(this.plot, title),
    );
  }
}
