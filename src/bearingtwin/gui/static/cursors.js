// The cursors of a spectrum: fixed ones at the calculated frequencies, and one that measures a family of peaks.
import { make, rounded, table } from "./dom.js";
import { LOOKS } from "./plotly.js";

const MARKED_HARMONICS = 12;
const MEASURED_HARMONICS = 5;
const SIDEBANDS = [-2, -1, 1, 2];
const SLIP = 0.015; // a peak is sought within this share of a harmonic's frequency
const CURSOR = "#0072b2";

const multiples = (hertz, count) => Array.from({ length: count }, (_, index) => (index + 1) * hertz);

function verticals(places, [bottom, top], line) {
  return {
    x: places.flatMap(x => [x, x, null]),
    y: places.flatMap(() => [bottom, top, null]),
    mode: "lines",
    line,
  };
}

// A line at each harmonic of each calculated frequency, with a switch for each.
export function markFrequencies(chart, cursors, shownParts) {
  for (const { part, name, hz } of cursors) {
    const look = LOOKS[part];
    const state = chart.addSwitch(`${name} ${hz.toFixed(1)} Hz`, look, shownParts.includes(part));
    chart.layers.push(heights => {
      const places = state.on ? multiples(hz, MARKED_HARMONICS) : [];
      const first = places.findIndex(x => x >= chart.range[0] && x <= chart.range[1]);
      const label = {
        x: places[first],
        yref: "paper",
        y: 1,
        textangle: -90,
        xanchor: "right",
        yanchor: "top",
      };
      const text = first ? `${first + 1} × ${name}`.replace(" × 1×", "×") : name;
      return {
        traces: [verticals(places, heights, { ...look, width: 1.2 })],
        labels:
          first < 0
            ? []
            : [
                {
                  ...label,
                  text,
                  showarrow: false,
                  borderpad: 0,
                  xshift: -4,
                  font: { color: look.color, size: 11 },
                },
              ],
      };
    });
  }
}

// A triangle where the diagnosis found each family.
export function markFound(chart, found) {
  const state = chart.addSwitch("▼ found", {}, true);
  chart.layers.push(([, top]) => {
    const shown = found.filter(({ hz }) => state.on && hz >= chart.range[0] && hz <= chart.range[1]);
    const marker = { symbol: "triangle-down", size: 10, color: shown.map(each => LOOKS[each.part].color) };
    return {
      traces: [
        {
          x: shown.map(each => each.hz),
          y: shown.map(() => 0.98 * top),
          mode: "markers",
          marker,
          cliponaxis: false,
        },
      ],
    };
  });
}

// The cursor that reads the harmonics of any frequency, and their sidebands. `presets` are places to put it.
export function addMeasuringCursor(chart, presets, firstPreset) {
  const options = presets.map((each, index) => new Option(each.name, index));
  const preset = make(
    "select",
    { className: "preset" },
    new Option("none", "none"),
    ...options,
    new Option("a frequency", "own"),
  );
  const [base, spacing] = ["base", "spacing"].map(className =>
    make("input", { className, inputMode: "decimal" }),
  );
  const values = make("div", { className: "values" });
  const controls = [
    ["Harmonic cursor ", preset],
    ["at ", base, " Hz"],
    ["sidebands ± ", spacing, " Hz"],
  ];
  chart.element.append(
    make("div", { className: "line" }, ...controls.map(parts => make("label", {}, ...parts))),
    values,
  );
  spacing.placeholder = "none";

  let family = [];
  function update() {
    const [baseHz, spacingHz] = [base, spacing].map(field => Number(field.value.replace(",", ".")));
    base.ariaInvalid = base.value && !(baseHz > 0 && baseHz <= chart.curve.end) ? "true" : null;
    spacing.ariaInvalid = spacingHz >= 0 ? null : "true";
    family = baseHz > 0 ? measure(chart, baseHz, spacingHz > 0 ? spacingHz : 0) : [];
    const advice = `Enter frequencies from 0 to ${chart.curve.end.toFixed(0)} Hz.`;
    if (base.ariaInvalid || spacing.ariaInvalid)
      values.replaceChildren(make("p", { className: "problem" }, advice));
    else values.replaceChildren(family.length ? tabulate(chart, family) : "");
    chart.draw();
  }
  function choose() {
    const chosen = presets[preset.value];
    if (preset.value !== "own") {
      base.value = chosen?.hz.toFixed(2) ?? "";
      spacing.value = chosen?.spacing_hz ? chosen.spacing_hz.toFixed(2) : "";
    }
    update();
  }
  function moved() {
    preset.value = "own";
    update();
  }
  preset.onchange = choose;
  base.oninput = moved;
  spacing.oninput = update;
  chart.onPick = ({ x }) => {
    base.value = x.toFixed(2);
    moved();
  };
  chart.layers.push(heights => {
    const dots = (points, symbol, size) => {
      const marker = { symbol, size, color: CURSOR, line: { width: 1.5 } };
      return { x: points.map(each => each.x), y: points.map(each => each.y), mode: "markers", marker };
    };
    const own = preset.value === "own" ? family.map(each => each.hertz) : [];
    return {
      traces: [
        verticals(own, heights, { color: CURSOR, width: 1 }),
        dots(
          family.map(each => each.peak),
          "circle-open",
          10,
        ),
        dots(family.flatMap(each => each.sidebands).filter(Boolean), "diamond-open", 7),
      ],
    };
  });
  preset.value = firstPreset < 0 ? "none" : firstPreset;
  choose();
}

// Each harmonic's tallest peak nearby, and the sidebands of that peak.
function measure({ curve, shaftHz }, baseHz, spacingHz) {
  const least = 2 * curve.step;
  const inside = hertz => hertz > 0 && hertz <= curve.end;
  return multiples(baseHz, MEASURED_HARMONICS)
    .filter(inside)
    .map(hertz => {
      const peak = curve.peak(hertz, Math.max(least, Math.min(SLIP * hertz, (spacingHz || shaftHz) / 3)));
      const places = spacingHz ? SIDEBANDS.map(number => peak.x + number * spacingHz) : [];
      const reach = Math.min(Math.max(least, 2 * SLIP * spacingHz), spacingHz / 3);
      return { hertz, peak, sidebands: places.map(x => inside(x) && curve.peak(x, reach)) };
    });
}

function tabulate({ quantity, unit, shaftHz }, family) {
  const height =
    quantity[0].toUpperCase() + quantity.slice(1).replace(" of modulation", "") + (unit && ` (${unit})`);
  const sides = family[0].sidebands.map(
    (_, index) => `Sideband ${SIDEBANDS[index] < 0 ? "−" : "+"}${Math.abs(SIDEBANDS[index])} ◇`,
  );
  const rows = family.map(({ hertz, peak, sidebands }, index) => [
    String(index + 1),
    hertz.toFixed(2),
    peak.x.toFixed(2),
    (peak.x / shaftHz).toFixed(3),
    rounded(peak.y),
    ...sidebands.map(each => (each ? `${rounded(each.y, 2)} at ${each.x.toFixed(1)} Hz` : "off the axis")),
  ]);
  return table({ columns: ["Harmonic", "Cursor (Hz)", "Peak\u00a0○ (Hz)", "Order", height, ...sides], rows });
}
