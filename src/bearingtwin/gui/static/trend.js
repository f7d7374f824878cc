// The view that follows several recordings of one measuring point over time.
import { button, make, table, verdict } from "./dom.js";
import { Files } from "./files.js";
import { drawLevels, drawWaterfall } from "./history.js";
import { empty } from "./plotly.js";
import { bytesOf } from "./server.js";
import { View } from "./view.js";

const MOODS = { stable: "good", watch: "doubtful", alarm: "bad" };

// `diagnose` opens one file in its own view, with a form's settings and a channel's name.
export function trendView(element, diagnose) {
  const view = new View(element, () => files.submit("trend", draw));
  const files = new Files(view);

  function draw(parent, result, settings) {
    const plots = make("div");
    const choice = make(
      "select",
      {},
      ...result.channels.map(({ name, state }) => new Option(`${name}: ${state}`)),
    );
    choice.selectedIndex = Math.max(
      0,
      result.channels.findIndex(each => each.name === result.channel),
    );
    choice.onchange = () => drawChannel(plots, result.channels[choice.selectedIndex], result.files, settings);
    const point = make("input", { className: "point", placeholder: "such as pump 3, drive end" });
    const stored = new File([bytesOf(result.measurements)], "measurements.parquet");
    const controls = make(
      "p",
      { className: "line" },
      result.channels.length > 1 && make("label", {}, "Channel shown ", choice),
      make("label", {}, "Title for a report ", point),
      button("Download report", () =>
        view.download("report", { values: { point: point.value }, files: [stored] }),
      ),
    );
    parent.append(verdict(result, MOODS[result.state]), controls, plots, ...result.tables.map(table));
    if (result.channels.length) choice.onchange();
  }

  function drawChannel(parent, channel, names, settings) {
    const evidence = ({ file }) =>
      button("Show the evidence", () => diagnose(files.list[names.indexOf(file)], settings, channel.name));
    function onPick(place, line) {
      const step = channel.steps[place];
      line.replaceChildren(`${step.file}: ${step.remark} `, evidence(step));
    }
    empty(parent);
    channel.plots.forEach((each, index) => {
      drawLevels(parent, channel, each, onPick);
      if (channel.waterfall && index === Math.min(1, channel.plots.length - 1))
        drawWaterfall(parent, channel, onPick);
    });
    const rows = () =>
      channel.steps.map(step => [step.file, step.time, step.state, step.speed, evidence(step), step.remark]);
    const columns = ["File", "Time", "State then", "r/min", "", "This measurement alone"];
    const list = make(
      "details",
      { className: "table measurements" },
      make("summary", {}, make("h3", {}, "Every measurement")),
    );
    list.addEventListener("toggle", () => list.append(table({ columns, rows: rows() })), { once: true });
    parent.append(list);
  }
}
