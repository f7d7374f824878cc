const byId = id => document.getElementById(id);
const form = document.forms[0];

form.catalogue.onchange = () => { byId("dimensions").hidden = form.catalogue.value !== ""; };

function numberDefects() {
  const rows = [...byId("defects").children];
  rows.forEach((row, index) => {
    for (const input of row.querySelectorAll("[name]")) input.name = `defects.${index}.${input.name.split(".").pop()}`;
  });
  byId("add").hidden = rows.length >= limits.defects;
}

byId("add").onclick = () => {
  const row = byId("defect").content.firstElementChild.cloneNode(true);
  row.querySelector("button").onclick = () => { row.remove(); numberDefects(); };
  byId("defects").append(row);
  numberDefects();
};
byId("add").click();

// A message starts with the dotted name of its setting, and goes beside the field of that name or group.
function showError(message) {
  const [name, ...rest] = message.split(": ");
  const input = [...form.elements].find(each => each.name === name || each.name.startsWith(`${name}.`));
  if (!input) return byId("failure").append(message, " ");
  const note = Object.assign(document.createElement("span"), {className: "error", textContent: rest.join(": ")});
  input.after(note);
  input.ariaInvalid = "true";
  input.closest("details")?.setAttribute("open", "");
  input.focus();
}

function show(message) {
  message.errors?.forEach(showError);
  if (message.stage) {
    byId("stage").textContent = message.stage;
    document.querySelector("progress").value = message.done;
  }
  if (message.picture) {
    Object.assign(byId("picture"), {src: message.picture, hidden: false});
    byId("empty").hidden = byId("diagnosis").hidden = true;
  }
  if (message.verdict) {
    for (const part of ["verdict", "details", "reason"]) byId(part).textContent = message[part];
    byId("diagnosis").hidden = false;
  }
  if (message.download) {
    const href = URL.createObjectURL(new Blob([message.text]));
    Object.assign(document.createElement("a"), {href, download: message.download}).click();
  }
}

async function send(action) {
  const body = new FormData(form);
  if (action !== "diagnose") body.delete("file");
  else byId("diagnosis").hidden = true;
  if (body.get("file")?.size > limits.upload_mb * 1e6) {
    return showError(`file: this is past the limit of ${limits.upload_mb} MB; use bearingtwin diagnose`);
  }
  const response = await fetch(action + location.search, {method: "POST", body});
  if (!response.ok) return showError(`The server refused (${response.status} ${response.statusText}).`);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = chunk.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop();
    for (const line of lines) show(JSON.parse(line));
  }
}

function setBusy(busy) {
  byId("working").hidden = !busy;
  for (const button of form.querySelectorAll("button[value]")) button.disabled = busy;
}

form.onsubmit = async event => {
  event.preventDefault();
  for (const note of form.querySelectorAll(".error")) note.remove();
  for (const input of form.elements) input.ariaInvalid = null;
  byId("failure").textContent = byId("clock").textContent = "";
  show({stage: "Sending", done: 0});
  const started = Date.now();
  const clock = setInterval(() => { byId("clock").textContent = `${Math.round((Date.now() - started) / 1000)} s`; }, 1000);
  setBusy(true);
  await send(event.submitter.value).catch(() => showError("The connection broke. Is bearingtwin gui still running?"));
  setBusy(false);
  clearInterval(clock);
};
