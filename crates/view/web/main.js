// Brings a page to life: every replay on it, and whichever panels it has, all on one clock.

import { Clock } from "sparrer/clock";
import { controls } from "sparrer/controls";
import { showDebrief } from "sparrer/debrief";
import { showInspector } from "sparrer/inspector";
import { unpack } from "sparrer/replay";
import { showScores } from "sparrer/scores";
import { showStage } from "sparrer/stage";
import { goalLegend, showTimeline } from "sparrer/timeline";

const figures = [...document.querySelectorAll("figure.stage:not(.sensed)")].filter((figure) => figure instanceof HTMLElement);
const clock = new Clock();
// Each step is a task of its own, so that long replays do not freeze the page while it opens.
const breathe = () => new Promise((done) => setTimeout(done));
for (const figure of figures) {
  const packed = JSON.parse(figure.querySelector("script")?.textContent ?? "");
  await breathe();
  clock.replays.push(unpack(packed));
  await breathe();
}
clock.duration = Math.max(0, ...clock.replays.map((replay) => replay.duration));
document.getElementById("controls")?.append(controls(clock));
figures.forEach((figure, index) => showStage(figure, clock.replays[index], clock));

const [first] = clock.replays;
const [mind, timeline, goals, scores] = ["mind", "timeline", "goals", "scores"].map((id) => document.getElementById(id));
if (first) {
  if (document.querySelector(".debrief")) showDebrief(first, clock);
  if (mind) showInspector(mind, first, clock);
  if (timeline instanceof HTMLCanvasElement) showTimeline(timeline, first, clock, 24);
  goals?.append(...goalLegend(first));
  if (scores instanceof HTMLCanvasElement) showScores(scores, first, clock);
}

const breaches = [...document.querySelectorAll(".breaches button")].filter((button) => button instanceof HTMLElement);
for (const button of breaches) button.addEventListener("click", () => clock.goTo(Number(button.dataset.time), Number(button.dataset.seat)));
breaches[0]?.click();
const gallery = document.querySelector(".gallery");
if (gallery instanceof HTMLElement) clock.goTo(Number(gallery.dataset.time));
