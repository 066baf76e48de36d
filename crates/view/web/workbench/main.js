// Puts the workbench together: its six views, and what they share.

import { element, icon } from "sparrer/dom";
import { missionView } from "sparrer/mission/view";
import { CutOff, Refusal, connection, library } from "sparrer/workbench/api";
import { blindView } from "sparrer/workbench/blind";
import { courseView } from "sparrer/workbench/course";
import { evolveView } from "sparrer/workbench/evolve";
import { playView } from "sparrer/workbench/play";
import { watchView } from "sparrer/workbench/watch";
import { button, describeFault, notices, notify, shortcuts, tabs } from "sparrer/workbench/widgets";

/** @import {Clock} from "sparrer/clock" */

const KEYS = [
  ["1 … 6", "Watch, Play, Evolve, Blind test, Course, Mission"],
  ["Space", "Play or pause"],
  [", .", "Step back or forward"],
  ["[ ]", "The previous or next agent"],
  ["K", "The truth, or what that agent knows"],
  ["N", "The next start of a goal to stop at"],
  ["F", "Fork"],
  ["← ↑ → ↓", "Pan, while the map has the focus"],
  ["+ - 0", "Zoom, or follow the action again"],
  ["Ctrl+Enter", "Reload the brain that you are editing"],
  ["Ctrl+S", "Save it, or the mission"],
  ["Ctrl+Z", "Undo a change to the mission"],
  ["Tab", "The next control"],
];

// A refusal that no form has shown is shown here, and is no fault of the page's.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  if (!(event.reason instanceof CutOff)) notify(describeFault(event.reason.faults[0]), true);
});

const cutOff = element("div", { class: "banner", role: "alert", hidden: true },
  "The server has stopped. Start it again, and open the address that it prints: your text, changes and games will be there. What you type until then comes along only on the same port.");
connection.watchers.push(() => (cutOff.hidden = !connection.isCutOff));

const watch = watchView((folder) => {
  go("Evolve");
  evolve.open(folder);
});
const evolve = evolveView((opening) => {
  go("Watch");
  watch.setup.open(opening);
});
const play = playView((name) => {
  go("Watch");
  watch.setup.openRecording(name);
});
/** @type {typeof play.begin} */
const goPlay = (scenario, wish) => {
  go("Play");
  return play.begin(scenario, wish);
};
const mission = missionView(goPlay);
/** @type {Record<string, {element: HTMLElement, clock?: Clock, wake?: () => void}>} One with `wake` asks for nothing until it is shown. */
const views = {
  Watch: watch,
  Play: play,
  Evolve: evolve,
  "Blind test": blindView(() => go("Play")),
  Course: courseView(goPlay, (scenario) => {
    go("Mission");
    mission.open(scenario);
  }),
  Mission: mission,
};
const names = Object.keys(views);
/** @param {string} name */
const hashOf = (name) => `#${name.split(" ")[0].toLowerCase()}`;
const nav = tabs("View", Object.fromEntries(names.map((name) => [name, views[name].element])), go);

/** @param {string} name */
function go(name) {
  if (location.hash !== hashOf(name)) location.hash = hashOf(name);
  nav.show(name);
  names.filter((other) => other !== name).forEach((other) => views[other].clock?.setPlaying(false));
  library.refresh();
}

function followHash() {
  const name = names.find((name) => hashOf(name) === location.hash) ?? (library.catalog.opening.search ? "Evolve" : "Watch");
  nav.show(name);
  views[name].wake?.();
}
addEventListener("hashchange", followHash);
addEventListener("focus", () => library.refresh());

const rows = KEYS.map(([keys, does]) => element("div", "", element("span", "", keys.split(" ").map((key) => element("kbd", "", key))), does));
/** @type {HTMLDialogElement} */
const help = element("dialog", { "aria-label": "Keys" }, element("h2", "", "Keys"), element("div", "keys", rows), button("Close", () => help.close(), "wide"));
const folder = element("span", { class: "folder", title: "The workbench reads and writes only in this folder" }, library.catalog.folder);
const header = element("header", "", element("h1", "", icon("logo"), "Sparrer"), nav.bar, folder, button(["Keys", element("kbd", "", "?")], () => help.showModal(), "plain"));
document.body.append(header, cutOff, ...names.map((name) => views[name].element), notices, help);
shortcuts(document.body, { "?": () => help.showModal(), ...Object.fromEntries(names.map((name, index) => [index + 1, () => go(name)])) });
followHash();
