// Sends one task to the server, and follows its messages.

export class Refused extends Error {
  constructor(problems) {
    super(Object.values(problems).join(" "));
    this.problems = problems;
  }
}

// Resolves to the task's `result`, or to the name and the `pieces` of a `download`.
export async function ask(action, values, files, signal, onStage) {
  const body = new FormData();
  for (const [name, value] of Object.entries(values)) body.append(name, value);
  for (const file of files) body.append("file", file);
  const pieces = [];
  let last = {};
  try {
    const response = await fetch(action + location.search, { method: "POST", body, signal });
    if (!response.ok) throw new Refused({ "": await refusal(response) });
    for await (last of messages(response.body)) {
      if (last.stage) onStage(last.stage);
      if (last.piece) pieces.push(last.piece);
    }
  } catch (error) {
    if (error instanceof Refused || signal.aborted) throw error;
    await checkUnchanged(files);
  }
  if (last.problems) throw new Refused(last.problems);
  if (last.result || last.download) return last.result ?? { ...last, pieces };
  throw new Refused({ "": "The server does not answer. Is bearingtwin gui still running?" });
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

async function refusal(response) {
  if (response.status === 403) return "bearingtwin gui was started anew. Open the address that it printed.";
  if (response.status === 507) return response.text();
  return `The server refused this (${response.status} ${response.statusText}).`;
}

// A browser refuses to read a file that has changed since it was chosen.
async function checkUnchanged(files) {
  for (const file of files) {
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => {
        throw new Refused({ file: `${file.name} has changed or moved since you chose it. Choose it again.` });
      });
  }
}

async function* messages(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let pending = "", chunk; !(chunk = await reader.read()).done;) {
    const lines = chunk.value.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop();
    for (const line of lines) if (line) yield JSON.parse(line);
  }
}
