// Loads Plotly from the server when it is first needed, and holds what all plots share.
import { button, make } from "./dom.js";

// Colours that people with colour blindness can tell apart, each with a dash pattern too.
export const LOOKS = {
  inner: { color: "#d55e00", dash: "dash" },
  outer: { color: "#009e73", dash: "dot" },
  ball: { color: "#cc79a7", dash: "dashdot" },
  cage: { color: "#b07800", dash: "longdash" },
  shaft: { color: "#777777", dash: "solid" },
};
export const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };
export const AXIS = {
  zeroline: false,
  gridcolor: "#eef1f4",
  linecolor: "#8b949e",
  showline: true,
  ticks: "outside",
  ticklen: 3,
};
export const LAYOUT = {
  font: { family: "system-ui, sans-serif", size: 12 },
  showlegend: false,
  hovermode: "x",
  hoverdistance: -1,
};

let loading;

export function loadPlotly() {
  return (loading ??= new Promise(resolve => {
    const src = new URL("plotly.min.js", import.meta.url);
    const onerror = () => (loading = null); // The server has gone, which the task reports.
    document.head.append(make("script", { src, onload: () => resolve(window.Plotly), onerror }));
  }));
}

// Calls `draw` whenever the element gets a new width, as when its view is first shown.
export function keepDrawn(element, draw) {
  let width = 0;
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) observer.disconnect();
    else if (element.clientWidth && element.clientWidth !== width) {
      width = element.clientWidth;
      draw();
    }
  });
  observer.observe(element);
}

// Removes an element's contents, and frees their plots.
export function empty(element) {
  for (const plot of element.querySelectorAll(".plot")) window.Plotly?.purge(plot);
  element.replaceChildren();
}

// A tick box with a sample of the line that it shows and hides.
export function traceSwitch(name, { color, dash = "solid" }, checked, onchange) {
  const swatch = color && make("span", { className: "swatch" });
  if (swatch)
    Object.assign(swatch.style, {
      color,
      borderTopStyle: { solid: "solid", dot: "dotted" }[dash] ?? "dashed",
    });
  const box = make("input", { type: "checkbox", checked, onchange: () => onchange(box.checked) });
  return make("label", {}, box, swatch, name);
}

export const saveButton = (plot, filename) =>
  button(
    "Save",
    () => window.Plotly.downloadImage(plot, { format: "png", scale: 2, filename }),
    "Save as a picture",
  );
