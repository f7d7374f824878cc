// The plots of one channel over time: its levels, on a background that shows the state, and its waterfall.
import { button, make, rounded } from "./dom.js";
import { AXIS, CONFIG, keepDrawn, LAYOUT, loadPlotly, LOOKS, saveButton, traceSwitch } from "./plotly.js";

const LINES = {
  ...LOOKS,
  main: { color: "#1b1f24" },
  second: { color: "#777777" },
  baseline: { color: "#0072b2", dash: "dash" },
};
const SHADES = { watch: "#fdf0d5", alarm: "#f9d9cc" };
const MOST_DOTS = 120;
const LEAST_FACTOR = 4; // that an axis spans, so that a steady level looks steady

// `onPick` gets the place among the channel's steps of a measurement that is clicked, and the line below the plot.
export function drawLevels(parent, channel, { title, unit, series }, onPick) {
  const { places, steps, onset } = channel;
  const timed = typeof places[0] === "string";
  const shown = new Set(series);
  const band = { yref: "paper", y0: 0, y1: 1 };
  const shapes = runs(steps.map(step => step.state)).flatMap(({ value, first, last }) => {
    const ends = { x0: places[first], x1: places[Math.min(last + 1, places.length - 1)] };
    return value in SHADES
      ? [{ ...band, ...ends, type: "rect", layer: "below", fillcolor: SHADES[value], line: { width: 0 } }]
      : [];
  });
  if (onset !== null)
    shapes.push({ ...band, type: "line", x0: onset, x1: onset, line: { width: 1, dash: "dot" } });

  function figure() {
    const traces = [...shown].map(({ values, look }) => ({
      x: places,
      y: values,
      mode: places.length > MOST_DOTS || look === "baseline" ? "lines" : "lines+markers",
      line: { ...LINES[look], width: 1.5 },
      marker: { size: 4 },
      connectgaps: true,
      hoverinfo: "none",
    }));
    const levels = [...(shown.size ? shown : series)]
      .flatMap(each => each.values)
      .filter(Boolean)
      .map(Math.log10);
    const [low, high] = [Math.min(...levels), Math.max(...levels)];
    const spare = Math.max(0.05, (Math.log10(LEAST_FACTOR) - high + low) / 2);
    const yaxis = {
      ...AXIS,
      type: "log",
      range: [low - spare, high + spare],
      dtick: high - low > 2 ? 1 : "D2",
      minorloglabels: "complete",
    };
    Object.assign(yaxis, { fixedrange: true, exponentformat: "none", title: { text: unit, standoff: 4 } });
    const xaxis = {
      ...AXIS,
      type: timed ? "date" : "linear",
      title: { text: timed ? "" : "measurement", standoff: 4 },
    };
    return [traces, { xaxis, yaxis, shapes }];
  }

  const chart = plot(
    parent,
    title,
    "Yellow is watch, red is alarm, and the dotted line is the onset. Drag to zoom, and click a measurement.",
    figure,
    {
      read: ({ pointIndex }) => {
        const values = [...shown].filter(each => each.values[pointIndex]);
        const levels = values.map(each => `${each.name} ${rounded(each.values[pointIndex])}`);
        return `${named(steps[pointIndex])}: ${levels.join(", ")}${unit && ` (${unit})`}`;
      },
      pick: ({ pointIndex }, line) => onPick(pointIndex, line),
    },
  );
  for (const each of series) {
    chart.switches.append(
      traceSwitch(each.name, LINES[each.look], true, on =>
        chart.draw(on ? shown.add(each) : shown.delete(each)),
      ),
    );
  }
}

export function drawWaterfall(parent, { steps, places, waterfall }, onPick) {
  const { rows, db, unit, cursors, floor_db: zmin, ceiling_db: zmax, top_order: topOrder } = waterfall;
  const dx = topOrder / db[0].length;
  const colorscale = [
    [0, "#ffffff"],
    [0.3, "#fdd49e"],
    [0.65, "#d7301f"],
    [1, "#1b0c41"],
  ];
  const colorbar = { thickness: 10, xpad: 4, title: { text: unit, side: "right" } };
  const tickvals = [...new Set([0, 1, 2, 3].map(third => 1 + Math.round((third * (rows.length - 1)) / 3)))];
  const label = place =>
    typeof place === "string" ? `${place.slice(0, 10)}<br>${place.slice(11, 16)}` : `no. ${place}`;
  const figure = () => [
    [
      {
        type: "heatmap",
        z: db,
        x0: dx / 2,
        dx,
        y0: 1,
        dy: 1,
        zmin,
        zmax,
        colorscale,
        colorbar,
        hoverinfo: "none",
      },
    ],
    {
      hovermode: "closest",
      margin: { l: 80, r: 10, t: 48, b: 38 },
      xaxis: { ...AXIS, title: { text: "order (multiple of the shaft speed)", standoff: 4 } },
      yaxis: { ...AXIS, tickvals, ticktext: tickvals.map(row => label(places[rows[row - 1]])) },
      annotations: cursors.map(({ part, name, order }) => {
        const { color } = LOOKS[part];
        return {
          x: order,
          yref: "paper",
          y: 1,
          ax: 0,
          ay: -26,
          text: name,
          textangle: -90,
          arrowcolor: color,
          arrowwidth: 1,
          font: { color, size: 11 },
        };
      }),
    },
  ];
  plot(
    parent,
    "Waterfall of envelope spectra",
    "Each row is one measurement. Drag to zoom, and click a row.",
    figure,
    {
      read: ({ x, y, z }) => {
        const step = steps[rows[y - 1]];
        return `${named(step)}: ${((x * step.speed) / 60).toFixed(1)} Hz, ${x.toFixed(2)} orders, ${z} ${unit}`;
      },
      pick: ({ y }, line) => onPick(rows[y - 1], line),
    },
  ).element.classList.add("tall");
}

const named = ({ file, time, state }) => `${time || file} (${state})`;

function runs(values) {
  const found = [];
  values.forEach((value, index) => {
    if (value === found.at(-1)?.value) found.at(-1).last = index;
    else found.push({ value, first: index, last: index });
  });
  return found;
}

function plot(parent, title, hint, figure, { read, pick }) {
  const element = make("div", { className: "plot", role: "img", ariaLabel: title });
  const [switches, picked] = ["line switches", "picked"].map(className => make("div", { className }));
  const readout = make("p", { className: "readout" }, hint);
  let uirevision = 1; // Plotly keeps the user's zoom while this stays the same.
  async function draw() {
    const Plotly = await loadPlotly();
    if (!element.clientWidth) return;
    const [traces, layout] = figure();
    const size = {
      width: element.clientWidth,
      height: element.clientHeight,
      margin: { l: 54, r: 10, t: 8, b: 38 },
    };
    const first = !element.layout;
    Plotly.react(element, traces, { ...LAYOUT, ...size, uirevision, ...layout }, CONFIG);
    if (!first) return;
    element.on("plotly_hover", ({ points }) => (readout.textContent = read(points[0])));
    element.on("plotly_click", ({ points }) => pick(points[0], picked));
    element.on("plotly_doubleclick", reset);
  }
  const reset = () => draw(uirevision++);
  const tools = make(
    "div",
    { className: "tools" },
    button("Reset", reset, "Reset the zoom"),
    saveButton(element, title),
  );
  const heading = make("div", { className: "line" }, make("h3", {}, title), tools);
  parent.append(make("div", { className: "chart" }, heading, switches, element, readout, picked));
  keepDrawn(element, draw);
  return { element, switches, draw };
}
