// One view of the page: a form, the task that it has running, and its result.
import { save } from "./dom.js";
import { Form } from "./form.js";
import { empty, loadPlotly } from "./plotly.js";
import { clearProblem, clearProblems, showProblems } from "./problems.js";
import { ask, Refused } from "./server.js";

export class View {
  #running = null;
  #shownFor = null;

  // `onSubmit` gets the value of the button that was pressed. Enter presses the form's first.
  constructor(element, onSubmit) {
    this.part = name => element.querySelector(`.${name}`);
    this.form = new Form(element.querySelector("form"), element.id);
    this.form.element.onsubmit = event => {
      event.preventDefault();
      onSubmit(event.submitter.value);
    };
    this.form.element.addEventListener("input", ({ target }) => {
      clearProblem(target);
      if (!this.form.element.querySelector("[aria-invalid]:enabled")) clearProblems(this.form.element);
      this.#markOutdated();
    });
    this.form.element.addEventListener("reset", () => clearProblems(this.form.element));
    this.part("cancel").onclick = () => this.cancel();
  }

  // Resolves to the answer, or to null if the task was refused or cancelled.
  async run(
    action,
    { values = this.form.values(), files = [], onProblems = this.refuse.bind(this), onStage } = {},
  ) {
    this.cancel();
    clearProblems(this.form.element);
    const running = new AbortController();
    const began = Date.now();
    const stage = text => {
      this.part("stage").textContent = text;
      onStage?.();
    };
    const clock = setInterval(
      () => (this.part("clock").textContent = `${Math.round((Date.now() - began) / 1e3)} s`),
      1e3,
    );
    this.#setRunning(running);
    this.part("stage").textContent = files.length ? "Sending" : "Starting";
    try {
      const answer = await ask(action, values, files, running.signal, stage);
      return running.signal.aborted ? null : answer;
    } catch (error) {
      if (error instanceof Refused && !running.signal.aborted) onProblems(error.problems);
      else if (!running.signal.aborted) throw error;
      return null;
    } finally {
      clearInterval(clock);
      if (this.#running === running) this.#setRunning(null);
    }
  }

  // Runs an action in place of the present result, and has `draw` fill its element.
  // It gets that element, the new result, and a snapshot of the form that gave it.
  async show(action, draw, files = []) {
    const [values, settings] = [this.form.values(), this.form.snapshot()];
    this.clear();
    const result = await this.run(action, { values, files, onStage: loadPlotly });
    if (!result) return;
    this.#shownFor = JSON.stringify(values);
    this.#markOutdated();
    draw(this.part("result"), result, settings);
    this.part("results").scrollTop = 0;
    this.part("results").scrollIntoView({ block: "start" });
  }

  async download(action, options) {
    const answer = await this.run(action, options);
    if (answer) save(answer.download, answer.pieces);
  }

  refuse(problems, asked = false) {
    showProblems(this.form.element, problems, asked);
  }

  cancel() {
    this.#running?.abort();
    this.#setRunning(null);
  }

  clear() {
    empty(this.part("result"));
    this.#shownFor = null;
    this.#markOutdated();
  }

  #markOutdated() {
    this.part("outdated").hidden = [null, JSON.stringify(this.form.values())].includes(this.#shownFor);
  }

  #setRunning(running) {
    this.#running = running;
    this.part("working").hidden = !running;
    this.part("buttons").hidden = Boolean(running);
    this.part("clock").textContent = "";
  }
}
