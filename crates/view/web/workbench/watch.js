// The main view: set a run up, watch it, ask why, tune it, and fork it.

import { element, icon, update } from "sparrer/dom";
import { library } from "sparrer/workbench/api";
import { Breakpoints } from "sparrer/workbench/breakpoints";
import { ofThisTab } from "sparrer/workbench/drafts";
import { Editor } from "sparrer/workbench/editor";
import { drawnNote, resultTable, warningList } from "sparrer/workbench/result";
import { Session } from "sparrer/workbench/session";
import { SetupPanel } from "sparrer/workbench/setup";
import { tunePanel } from "sparrer/workbench/tune";
import { whyPanel } from "sparrer/workbench/why";
import { button, hint, notify, section, shortcuts, tabs } from "sparrer/workbench/widgets";

/** @param {(folder: string) => void} showSearch */
export function watchView(showSearch) {
  const session = new Session();
  const { theatre, clock } = session;
  const setup = new SetupPanel(session, showSearch, async (inBrain) => {
    panels.choose(inBrain ? "Brain" : "Setup");
    // Setup shows why, if the file cannot even be read as text.
    if (inBrain && !(await editor.openFile(inBrain.file ?? "", inBrain).catch(() => false))) panels.choose("Setup");
  });
  const [breakpoints, editor] = [new Breakpoints(clock), new Editor(session, setup)];
  const tune = tunePanel(session, (who, tuned) => {
    panels.choose("Brain");
    editor.writeParams(who, tuned);
  });
  const outcome = resultPanel(session);
  const panels = tabs("Panel", { Setup: setup.element, Tune: tune, Brain: editor.element, Result: outcome }, (name) => {
    ofThisTab.set("panel", name);
    view.classList.toggle("editing", name === "Brain");
    clock.redraw();
  });
  const sights = tabs("What the map shows", { Truth: null, "What it knows": null }, (name) => {
    theatre.showsKnown = name !== "Truth";
    clock.redraw();
  });
  sights.bar.classList.add("switch");
  const split = async () => {
    if ((await session.fork()) && editor.element.hidden) panels.choose("Tune");
  };
  const fork = Object.assign(button([icon("fork"), "Fork"], split), { title: "See another future from this moment, beside this one (F)" });
  const tools = element("div", "bar tools", sights.bar, fork, breakpoints.element);
  const left = element("aside", { class: "panel", "aria-label": "Set up and tune" }, panels.bar, setup.element, tune, editor.element, outcome);
  const view = element("main", "view watch", left, element("div", "middle", tools, theatre.element), whyPanel(session, breakpoints));
  panels.choose(ofThisTab.get("panel") ?? "Setup");
  clock.watch(() => (fork.disabled = !session.feed?.about.can_repeat));

  /** @param {number} way */
  const nextAgent = (way) => {
    const seats = session.feed?.replay.minds.length || 1;
    clock.goTo(clock.time, (clock.seat + way + seats) % seats);
  };
  shortcuts(view, {
    "[": () => nextAgent(-1),
    "]": () => nextAgent(1),
    k: () => sights.choose(theatre.showsKnown ? "Truth" : "What it knows"),
    n: () => breakpoints.goToNext(),
    f: split,
  });
  return { element: view, clock, setup };
}

/** @param {Session} session */
function resultPanel(session) {
  const body = element("div");
  const save = button([icon("save"), "Save as a recording"], async () => {
    notify(`Saved ${await session.saveRecording()}.`);
    library.refresh();
  }, "wide");
  /** @type {unknown[]} */
  let shown = [];
  session.clock.watch(() => {
    const results = session.theatre.feeds.map((feed) => feed.about.result);
    const state = [session.feed, ...results];
    if (state.length === shown.length && state.every((part, index) => part === shown[index])) return;
    shown = state;
    const result = session.feed?.about.result;
    save.hidden = !session.feed?.about.can_repeat;
    update(body, session.feed?.about.ended_early && element("p", "warning", "It was ended early, so it has no winner. These are the metrics at that moment."),
      results.some(Boolean) ? section("How it ends", resultTable(results)) : hint("There is no result yet."),
      result && hint("Digest ", element("code", "digest", result.digest)), drawnNote(session.feed?.about), warningList(session.feed?.about), warningList(result));
  });
  return element("div", "scrolls", body, save);
}
