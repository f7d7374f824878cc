// Shows each problem beside the field that it is about, and the others above the form's buttons.
import { make } from "./dom.js";
import { unfold } from "./form.js";

let count = 0;

export function clearProblems(form) {
  for (const field of form.querySelectorAll("[aria-invalid]")) clearProblem(field);
  form.querySelector(".failure").textContent = "";
}

export function clearProblem(field) {
  field.closest(".field")?.querySelector(".problem")?.remove();
  field.ariaInvalid = null;
  field.removeAttribute("aria-describedby");
}

// Problems that are `asked` are questions: nothing has gone wrong yet.
export function showProblems(form, problems, asked = false) {
  clearProblems(form);
  form.classList.toggle("asked", asked);
  const fields = [...form.querySelectorAll(".field [name]:enabled")];
  const general = [];
  for (const [name, text] of Object.entries(problems)) {
    const field =
      fields.find(each => each.name === name) ?? fields.findLast(each => each.name.startsWith(`${name}.`));
    if (!field) {
      general.push(text);
      continue;
    }
    const note = make("p", { className: "problem", id: `problem-${++count}` }, text);
    field.closest(".field").append(note);
    field.ariaInvalid = "true";
    field.setAttribute("aria-describedby", note.id);
    unfold(field);
  }
  const marked = fields.filter(field => field.ariaInvalid);
  // Some of several fields may lie off the screen, so the bar names them all.
  const labels = marked.map(field =>
    field.type === "file" ? "the file" : field.previousElementSibling.textContent,
  );
  if (marked.length > 1 && !asked) general.push(`Please check: ${labels.join("; ")}.`);
  form.querySelector(".failure").textContent = general.join("\n");
  if (asked && document.activeElement.matches("input:not([type]), select")) return; // The user is typing.
  marked[0]?.focus({ preventScroll: true });
  if (marked[0]) marked[0].closest(".field").scrollIntoView({ block: asked ? "nearest" : "center" });
  else if (general.length) form.querySelector(".bar").scrollIntoView({ block: "nearest" });
}
