// The recordings that a view has been given. A new choice starts from an empty form and an empty result.
import { make } from "./dom.js";

const { uploadMb, mostFiles } = document.body.dataset;

export class Files {
  list = [];
  #reading = Promise.resolve();

  constructor(view) {
    this.view = view;
    this.input = view.form.field("file");
    this.label = view.part("chosen");
    this.note = this.label.nextElementSibling;
    this.blank = {
      label: this.label.textContent,
      note: this.note.textContent,
      unit: view.form.field("unit").placeholder,
    };
    this.input.onchange = () => {
      const chosen = [...this.input.files];
      this.input.value = ""; // so that the same file can be chosen again
      if (chosen.length) this.choose(chosen);
    };
  }

  choose(files) {
    return (this.#reading = this.#choose(files));
  }

  adopt(settings) {
    this.view.form.restore(settings);
    this.view.form.element.dispatchEvent(new Event("input"));
    this.view.part("reuse").hidden = true;
  }

  // Runs an action on the files, once their channels are listed.
  async submit(action, draw) {
    const reading = this.#reading;
    await reading;
    if (reading === this.#reading) await this.view.show(action, draw, this.list);
  }

  async #choose(chosen) {
    const { view } = this;
    view.cancel();
    view.clear();
    if (this.list.length) {
      if (view.form.isChanged)
        this.previous = { name: this.label.textContent, settings: view.form.snapshot() };
      view.form.reset();
    }
    view.part("reuse").hidden = true;
    this.#describe([], { channels: [] });
    const bytes = chosen.reduce((sum, file) => sum + file.size, 0);
    const limit =
      chosen.length > Number(mostFiles) ? `${mostFiles} files` : bytes > uploadMb * 1e6 && `${uploadMb} MB`;
    if (limit) {
      return view.refuse({
        file: `This is more than the page's limit of ${limit}. The command line takes more.`,
      });
    }
    chosen.sort((one, other) => one.name.localeCompare(other.name, "en", { numeric: true }));
    this.#describe(chosen, { channels: [] });
    const listing = await view.run("channels", { files: chosen.slice(0, 5) });
    if (!listing) return;
    this.#describe(chosen, listing);
    // What was typed while the file was read needs no question.
    const open = Object.entries(listing.questions).filter(([name]) => {
      const field = view.form.field(name);
      return !(field?.value || field?.disabled);
    });
    view.refuse(Object.fromEntries(open), true);
    if (this.previous) this.#offer(this.previous);
  }

  #describe(files, { format, channels }) {
    const { form } = this.view;
    this.list = files;
    this.label.textContent =
      files.length > 1 ? `${files.length} files from ${files[0].name}` : (files[0]?.name ?? this.blank.label);
    const count = `${channels.length} channel${channels.length === 1 ? "" : "s"}`;
    this.note.textContent = format ? `${format}, ${count}. Click to choose anew.` : this.blank.note;
    for (const select of [form.field("channel"), form.field("tacho")]) {
      const options = channels.map(({ index, name }) => make("option", { value: `index:${index}` }, name));
      select.replaceChildren(select.options[0], ...options);
    }
    const stated = key => [...new Set(channels.map(each => each[key]).filter(Boolean))];
    const fromFile = values => values.length && `${values.join(", ")} (from the file)`;
    form.field("rate").placeholder =
      fromFile(stated("rate_hz").map(hertz => Number(hertz.toPrecision(7)))) || "";
    form.field("unit").placeholder = fromFile(stated("unit")) || this.blank.unit;
    form.refresh();
  }

  // Another recording of the same machine takes one click, but never happens unasked.
  #offer({ name, settings }) {
    const offer = this.view.part("reuse");
    offer.textContent = `Use the same settings as for ${name}`;
    offer.hidden = false;
    offer.onclick = () => this.adopt(settings);
  }
}
