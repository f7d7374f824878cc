// Builds elements. Strings always become text, never markup.

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

export const button = (text, onclick, ariaLabel = null) =>
  make("button", { type: "button", onclick, ariaLabel, title: ariaLabel ?? "" }, text);

// Without `columns`, each row is a label and its value.
export function table({ title, columns, rows }) {
  const cell = (text, index) => make(columns.length || index ? "td" : "th", {}, text);
  const head =
    columns.length && make("thead", {}, make("tr", {}, ...columns.map(text => make("th", {}, text))));
  const body = make("tbody", {}, ...rows.map(row => make("tr", {}, ...row.map(cell))));
  const scroll = make("div", { className: "scroll" }, make("table", {}, head, body));
  return title ? make("div", { className: "table" }, make("h3", {}, title), scroll) : scroll;
}

// The block at the top of a result. `mood` is bad, doubtful, good or nothing.
export function verdict({ headline, subject, summary, facts = {} }, mood = "") {
  const fact = ([name, text]) => make("div", {}, make("dt", {}, name), make("dd", {}, text));
  return make(
    "div",
    { className: `verdict ${mood}`, role: "status" },
    make(
      "h2",
      {},
      make("span", { className: "headline" }, headline),
      " ",
      make("span", { className: "note" }, subject),
    ),
    make("p", {}, summary),
    make("dl", { className: "facts" }, ...Object.entries(facts).map(fact)),
  );
}

export function save(name, pieces) {
  const href = URL.createObjectURL(new Blob(pieces));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A few significant digits, with no exponent for everyday sizes.
export const rounded = (value, digits = 3) => String(Number(value.toPrecision(digits)));
