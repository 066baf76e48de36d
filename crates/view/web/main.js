// Brings a page to life: every replay on it, and whichever panels it has, all on one clock.

import { air } from "sparrer/air";
import { Clock } from "sparrer/clock";
import { hunt } from "sparrer/hunt";
import { showInspector } from "sparrer/inspector";
import { timeText, unpack } from "sparrer/replay";
import { showScores } from "sparrer/scores";
import { showStage } from "sparrer/stage";
import { showTimeline } from "sparrer/timeline";

const figures = [...document.querySelectorAll("figure.stage")].filter((figure) => figure instanceof HTMLElement);
const replays = figures.map((figure) => unpack(figure.querySelector("script")?.textContent ?? ""));
const [first] = replays;
const [painter, rate] = first.backdrop.board ? [hunt, 60] : [air, 10];
const clock = new Clock(Math.max(...replays.map((replay) => replay.duration)), rate, (time) => timeText(first, time));
figures.forEach((figure, index) => showStage(figure, replays[index], painter, clock));

const [mind, timeline, goals, scores] = ["mind", "timeline", "goals", "scores"].map((id) => document.getElementById(id));
if (mind) showInspector(mind, first, clock);
if (timeline instanceof HTMLCanvasElement && goals) showTimeline(timeline, goals, first, clock);
if (scores instanceof HTMLCanvasElement) showScores(scores, first, clock);
