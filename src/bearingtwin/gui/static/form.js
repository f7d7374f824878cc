// A form whose parts come and go with its values, and which outlasts Reload and Back.

export class Form {
  constructor(element, storageKey) {
    this.element = element;
    this.storageKey = storageKey;
    this.lists = [...element.querySelectorAll("[data-list]")];
    element.addEventListener("input", () => this.refresh());
    element.addEventListener("click", ({ target }) => {
      if (target.matches("[data-add]")) addRow(target.parentElement);
      else if (target.matches("[data-remove]")) target.closest(".row").remove();
      else if (target.matches("[data-reset]")) this.reset();
      else return;
      element.dispatchEvent(new Event("input"));
    });
    const stored = JSON.parse(sessionStorage.getItem(storageKey));
    if (stored) this.restore(stored);
    else this.reset();
  }

  get fields() {
    return [...this.element.querySelectorAll("[name]:not([type=file])")];
  }

  get isChanged() {
    return this.fields.some(isChanged);
  }

  field(name) {
    return this.element.elements.namedItem(name);
  }

  // The text of each field that is in use.
  values() {
    return Object.fromEntries(
      this.fields.filter(field => !field.disabled).map(field => [field.name, valueOf(field)]),
    );
  }

  snapshot(fields = this.fields) {
    const values = Object.fromEntries(fields.map(field => [field.name, valueOf(field)]));
    return { values, rows: this.lists.map(list => rowsOf(list).length) };
  }

  // Sets the fields that a snapshot names, and gives all others their defaults.
  restore({ values, rows }) {
    this.element.reset();
    this.lists.forEach((list, index) => {
      rowsOf(list).forEach(row => row.remove());
      for (let count = 0; count < rows[index]; count++) addRow(list);
      numberRows(list);
    });
    for (const field of this.fields.filter(each => each.name in values)) {
      const value = values[field.name];
      if (field.type === "checkbox") field.checked = value === "on";
      else if (!field.options || [...field.options].some(option => option.value === value))
        field.value = value;
      // A setting that was changed must not lie hidden.
      if (isChanged(field)) unfold(field);
    }
    this.refresh();
  }

  reset() {
    this.restore({ values: {}, rows: this.lists.map(list => Number(list.dataset.first)) });
  }

  refresh() {
    this.lists.forEach(numberRows);
    for (const part of this.element.querySelectorAll("[data-when]")) {
      part.hidden = !part.dataset.when.split(" ").every(condition => {
        const [, name, not, values] = condition.match(/(.*?)(!?)=(.*)/);
        return values.split("|").includes(valueOf(this.field(name))) !== Boolean(not);
      });
    }
    const fields = this.fields;
    for (const field of fields) field.disabled = Boolean(field.closest("[data-when][hidden]"));
    // A browser does not keep the chosen file, so what was said of that file is not kept either.
    const lasting = fields.filter(field => !field.closest("[data-of-file]"));
    sessionStorage.setItem(this.storageKey, JSON.stringify(this.snapshot(lasting)));
  }
}

export function unfold(element) {
  for (let fold = element.closest("details"); fold; fold = fold.parentElement.closest("details"))
    fold.open = true;
}

const valueOf = field => (field.type === "checkbox" ? (field.checked ? "on" : "") : field.value);
const rowsOf = list => [...list.querySelectorAll(".row")];

function isChanged(field) {
  if (field.type === "checkbox") return field.checked;
  if (!field.options) return field.value !== field.defaultValue;
  return (
    field.selectedIndex !==
    Math.max(
      0,
      [...field.options].findIndex(option => option.defaultSelected),
    )
  );
}

function addRow(list) {
  list.querySelector("[data-add]").before(list.querySelector("template").content.cloneNode(true));
}

function numberRows(list) {
  const rows = rowsOf(list);
  rows.forEach((row, index) => {
    const numbered = text => text.replaceAll(/\.(#|\d+)\./g, `.${index}.`);
    for (const field of row.querySelectorAll("[name]")) field.name = numbered(field.name);
    for (const part of row.querySelectorAll("[data-when]")) part.dataset.when = numbered(part.dataset.when);
  });
  list.querySelector("[data-add]").hidden = rows.length >= Number(list.dataset.most);
}
