// The view that diagnoses one recording, and shows the evidence.
import { Curve } from "./curve.js";
import { button, make, table, verdict } from "./dom.js";
import { Files } from "./files.js";
import { drawSignals } from "./signals.js";
import { View } from "./view.js";

const MOODS = { healthy: "good", inconclusive: "doubtful" };
const SIMULATED = {
  inner: "an inner-race defect",
  outer: "an outer-race defect",
  ball: "a rolling-element defect",
  cage: "a cage defect",
  healthy: "a sound bearing",
  bench: "what is set on the test bench",
};

// Returns a function that diagnoses a file of another view here.
export function diagnosisView(element, bench) {
  const view = new View(element, () => files.submit("diagnose", draw));
  const files = new Files(view);

  function draw(parent, result) {
    parent.append(verdict(result, MOODS[result.verdict] ?? "bad"));
    const charts = drawSignals(parent, result, "recording");
    if (result.band_hz) charts.envelope.element.after(overlayControls(result, charts));
    parent.append(...result.tables.map(table));
  }

  function overlayControls({ like, parts }, charts) {
    const box = make("div", { className: "overlay line" });
    if (!like) {
      box.append(
        make(
          "span",
          { className: "note" },
          "To lay a simulation over this, give the bearing's dimensions, or its BPFO and BPFI.",
        ),
      );
      return box;
    }
    const choice = make(
      "select",
      {},
      ...Object.entries(SIMULATED).map(([value, text]) => new Option(text, value)),
    );
    choice.value = parts[0] ?? "healthy";
    const note = make("span", { className: "note", role: "status" });
    const say = (className, textContent) => Object.assign(note, { className, textContent });
    const lay = button("Overlay", async () => {
      const settings = { bench: bench.form.values(), healthy: {} }[choice.value] ?? {
        "defects.0.location": choice.value,
      };
      say("note", "Simulating…");
      const overlay = await view.run("overlay", {
        values: { ...settings, like: JSON.stringify(like) },
        onProblems: problems => {
          const where = choice.value === "bench" ? " with the test bench's settings" : "";
          say("problem", `This cannot be simulated${where}. ${Object.values(problems).join(" ")}`);
        },
      });
      if (!overlay) return note.className === "note" && say("note", "");
      for (const [kind, chart] of Object.entries(charts))
        chart.setOverlay(new Curve(overlay.curves[kind]), overlay.name);
      say(
        "note",
        "With this bearing and speed, and scaled to the recording's r.m.s. It plays no part in the verdict.",
      );
      charts.envelope.plot.scrollIntoView({ block: "nearest" });
    });
    box.append(make("label", {}, "Simulate ", choice), lay, note);
    return box;
  }

  return async (file, settings, channelName) => {
    location.hash = element.id;
    await files.choose([file]);
    const channel = [...view.form.field("channel").options].find(
      option => option.textContent === channelName,
    );
    files.adopt({ ...settings, values: { ...settings.values, ...(channel && { channel: channel.value }) } });
    await files.submit("diagnose", draw);
  };
}
