for (const header of document.querySelectorAll("th")) {
  const button = document.createElement("button");
  button.title = "Sort by this column";
  button.append(...header.childNodes);
  header.append(button);
  button.onclick = () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1, body = header.closest("table").tBodies[0];
    for (const other of header.parentNode.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const text = row => row.cells[header.cellIndex].textContent;
    const order = (a, b) => parseFloat(a) - parseFloat(b) || a.localeCompare(b, "en", {numeric: true});
    body.append(...[...body.rows].sort((a, b) => sign * order(text(a), text(b))));
  };
}

const shade = frame => frame.classList.toggle("more", frame.scrollWidth - frame.scrollLeft > frame.clientWidth + 1);
const resized = new ResizeObserver(entries => entries.forEach(entry => shade(entry.target)));
for (const frame of document.querySelectorAll(".frame")) {
  resized.observe(frame);
  frame.onscroll = () => shade(frame);
}

// Browsers without ::details-content print a folded table only if it is opened.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  for (const each of folded) each.open = true;
});
addEventListener("afterprint", () => folded.forEach(each => each.open = false));

// Outlines of matplotlib's markers, from their centre.
const SHAPES = {
  o: "m-2.2 0a2.2 2.2 0 1 0 4.4 0a2.2 2.2 0 1 0-4.4 0",
  "^": "m0-2.8l2.7 4.8h-5.4z",
  s: "m-2-2h4v4h-4z",
  D: "m0-2.8l2.8 2.8l-2.8 2.8l-2.8-2.8z",
  v: "m0 2.8l2.7-4.8h-5.4z",
  P: "m-2.6 0h5.2m-2.6-2.6v5.2",
  X: "m-2-2l4 4m0-4l-4 4",
  "*": "m-2.6 0h5.2m-4-2.2l2.8 4.4m0-4.4l-2.8 4.4",
};

function drawn(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const key in attributes) element.setAttribute(key, attributes[key]);
  element.append(...children);
  return element;
}

function marks(points, marker, colour, filled) {
  const d = points.map(([x, y]) => `M${x} ${y}${SHAPES[marker]}`).join("");
  return drawn("path", {d, fill: filled ? colour : "none", stroke: filled ? "#fff" : colour, "stroke-width": filled ? 0.25 : 0.55});
}

function drawMap(picker, plot) {
  const groups = plot.groups.map(([domain, label, colour, marker, filled, data]) => {
    const bytes = Array.from(atob(data), each => each.charCodeAt(0));
    const points = bytes.flatMap((x, at) => at % 2 ? [] : [[x, 255 - bytes[at + 1]]]);
    return {domain, label, colour, marker, filled, points};
  });
  const classes = [...new Map(groups.map(each => [each.label, each.colour]))].sort();
  const numbered = classes.length > 8;
  const numbers = (numbered ? classes : []).map(([label], at) => {
    const points = groups.filter(each => each.label === label).flatMap(each => each.points);
    const [x, y] = points.sort((a, b) => a[0] - b[0])[points.length >> 1];
    return drawn("text", {x: Math.min(x + 5, 248), y: Math.max(y - 5, 4)}, at + 1);
  });
  const paths = groups.map(each => marks(each.points, each.marker, each.colour, each.filled));
  picker.querySelector("svg").replaceChildren(...paths, ...numbers);
  const key = (words, ...look) => {
    const item = document.createElement("li");
    item.append(drawn("svg", {viewBox: "-3 -3 6 6"}, marks([[0, 0]], ...look)), words);
    return item;
  };
  picker.querySelector(".legend").replaceChildren(
    ...classes.map(([label, colour], at) => key(numbered ? `${at + 1}: ${label}` : label, "s", colour, true)),
    ...[...new Map(groups.map(each => [each.domain, each])).values()].map(each => key(each.domain, each.marker, "#000", each.filled)),
  );
  const [task, method, seed] = plot.run, score = plot.accuracy && ` Its accuracy is ${plot.accuracy} %.`;
  picker.querySelector("figcaption").textContent = `${method}, seed ${seed}, on ${task}.${score} Each mark is one window, as `
    + `the ${plot.layer} ${plot.layer.endsWith("s") ? "describe" : "describes"} it. In a good result, each colour keeps to itself, whatever its marker. The axes have no unit.`;
}

// Each list offers only what is there, given the choices before it. The history keeps them for Back and Reload.
document.querySelectorAll(".picker").forEach((picker, number) => {
  const plots = JSON.parse(picker.querySelector("script").textContent), selects = [...picker.querySelectorAll("select")];
  const show = wanted => {
    let left = plots;
    selects.forEach((select, axis) => {
      const offered = [...new Set(left.map(plot => plot.run[axis]))];
      if (offered.join("\n") !== [...select.options].map(each => each.value).join("\n")) {
        select.replaceChildren(...offered.map(each => new Option(each, each)));
      }
      select.value = offered.includes(wanted[axis]) ? wanted[axis] : offered[0];
      left = left.filter(plot => plot.run[axis] === select.value);
    });
    drawMap(picker, left[0]);
    return left[0].run;
  };
  picker.onchange = () => history.replaceState({...history.state, [number]: show(selects.map(each => each.value))}, "");
  addEventListener("pageshow", () => show(history.state?.[number] ?? []));
});
