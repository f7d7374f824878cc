// The three plots of a signal: its envelope spectrum, its spectrum and its waveform.
import { Chart } from "./chart.js";
import { addMeasuringCursor, markFound, markFrequencies } from "./cursors.js";
import { Curve } from "./curve.js";

const SHOWN_HARMONICS = 3.4; // of the highest defect frequency
const ORDERS_WITHOUT_GEOMETRY = 24;
const SHOWN_TURNS = 8;
const LEAST_DEPTH = 0.4; // so that a sound bearing's faint peaks do not look like a defect's

// A result with `band_hz` is a diagnosis, whose envelope spectrum is a depth of modulation in that band.
export function drawSignals(parent, result, name) {
  const { cursors, parts, found = [], unit, shaft_hz: shaftHz, band_hz: band, stretch = "" } = result;
  const curves = Object.fromEntries(
    Object.entries(result.curves).map(([kind, curve]) => [kind, new Curve(curve)]),
  );
  const common = { name, unit, quantity: "amplitude", note: stretch };
  const topHz =
    cursors.length > 1
      ? SHOWN_HARMONICS * Math.max(...cursors.map(each => each.hz))
      : ORDERS_WITHOUT_GEOMETRY * shaftHz;
  const bandText = band?.map(hertz => hertz.toFixed(0)).join(" to ");
  const judged = band && {
    quantity: "depth of modulation",
    unit: "",
    leastTop: LEAST_DEPTH,
    note: `${stretch}, band ${bandText} Hz`,
  };

  const envelope = new Chart(parent, curves.envelope, {
    ...common,
    title: "Envelope spectrum",
    note: "of the whole band",
    ...judged,
    shaftHz,
    span: [0, topHz],
    tall: true,
  });
  markFrequencies(envelope, cursors, ["inner", "outer", "ball", ...parts]);
  if (found.length) markFound(envelope, found);
  const presets = [...cursors, ...found.map(each => ({ ...each, name: `${each.name}, as found` }))];
  addMeasuringCursor(
    envelope,
    presets,
    presets.findIndex(each => each.part === parts[0]),
  );

  const spectrum = new Chart(parent, curves.spectrum, {
    ...common,
    title: "Spectrum",
    note: band ? "the shaded band gave the envelope" : "",
    shaftHz,
    span: [0, Infinity],
    band,
  });
  markFrequencies(spectrum, cursors, []);
  addMeasuringCursor(spectrum, presets, -1);

  // The turns around the hardest impact.
  const { start, end } = curves.waveform;
  const seconds = SHOWN_TURNS / shaftHz;
  const from = Math.max(
    start,
    Math.min(curves.waveform.peak(start, Infinity).x - seconds / 2, end - seconds),
  );
  const waveform = new Chart(parent, curves.waveform, {
    ...common,
    title: "Waveform",
    quantity: "signal",
    span: [from, from + seconds],
  });
  return { envelope, spectrum, waveform };
}
