// The view that simulates a bearing.
import { verdict } from "./dom.js";
import { drawSignals } from "./signals.js";
import { View } from "./view.js";

export function benchView(element) {
  const view = new View(element, action =>
    action === "simulate" ? view.show(action, draw) : view.download(action),
  );
  return view;
}

function draw(parent, result) {
  parent.append(verdict(result));
  drawSignals(parent, result, "simulation");
}
