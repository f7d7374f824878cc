// Starts the views, and shows the one that the address names, so that Back and Reload keep to it.
import { benchView } from "./bench.js";
import { diagnosisView } from "./diagnosis.js";
import { trendView } from "./trend.js";

const bench = benchView(document.getElementById("bench"));
const diagnose = diagnosisView(document.getElementById("diagnose"), bench);
trendView(document.getElementById("trend"), diagnose);

function showView() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find(link => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    document.querySelector(link.hash).hidden = link !== current;
  }
  document.title = `${current.textContent} · bearingtwin`;
  scrollTo(0, 0);
}
addEventListener("hashchange", showView);
showView();
