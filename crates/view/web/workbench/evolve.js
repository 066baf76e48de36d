// Starts, stops and resumes searches, and shows one: its curve, and its best brain playing.

import { COLOURS } from "sparrer/canvas";
import { element, update } from "sparrer/dom";
import { call, library, oneAtATime, sleep } from "sparrer/workbench/api";
import { listing } from "sparrer/workbench/code";
import { paintCurve } from "sparrer/workbench/curve";
import { keepControls } from "sparrer/workbench/drafts";
import { Feed } from "sparrer/workbench/feed";
import { Theatre } from "sparrer/workbench/theatre";
import { button, byOrigin, faultBox, field, figure, hint, offer, placard, section, withCode } from "sparrer/workbench/widgets";

/** @import {Fault} from "sparrer/workbench/api" */
/** @import {Opening} from "sparrer/workbench/session" */
/**
 * @typedef {object} Status
 * @property {string | null} phase It is null unless the search is under way.
 * @property {boolean} is_finished
 * @property {Fault[]} errors
 * @property {number} generations
 * @property {number} population
 * @property {string} fitness
 * @property {string} report_token
 * @property {(number | null)[][]} curve
 */

const LOOK_EVERY = 500;
/** A brain plays at least this long, or to its end, before a later one takes its place. */
const LEAST_SHOWING = 8000;
const MORE_GENERATIONS = 10;
/** The settings that have a box of their own, by its label. */
const FIELDS = { Generations: "search.generations", Population: "search.population", Seed: "seed" };

/** @param {(opening: Opening) => void} watchRun */
export function evolveView(watchRun) {
  const shown = new ShownSearch(watchRun);
  const [experiment, sketch, faults, list] = [element("select"), element("select"), faultBox(), element("div", "list")];
  const boxes = Object.fromEntries(Object.keys(FIELDS).map((label) => [label, element("input", { type: "text", inputmode: "numeric", placeholder: "as in the experiment" })]));
  const settings = element("textarea", { rows: 3, class: "mono", spellcheck: "false", "aria-label": "Other settings", placeholder: "As in the experiment's file, say\ntest.starts = 100" });
  const summary = hint();
  const fill = () => {
    const { experiments, brains, searches, searching } = library.catalog;
    offer(experiment, [], byOrigin(experiments));
    offer(sketch, [["", "as in the experiment"]], byOrigin(brains.filter((brain) => brain.has_holes)));
    update(summary, withCode(experiments.find(({ name }) => name === experiment.value)?.summary ?? ""));
    const rows = searches.map(({ name }) => element("button", { type: "button", "data-folder": name, "aria-pressed": String(name === shown.folder) },
      element("span", "", name), name === searching && element("span", "tag", "running")));
    update(list, rows.length > 0 ? rows : hint("None in this folder yet."));
  };
  /** @param {string} folder */
  const open = async (folder) => {
    shown.open(folder);
    await library.refresh();
    fill();
  };
  const start = () => faults.attempt(async () => {
    const fields = Object.entries(FIELDS).map(([label, key]) => ({ label, key, text: boxes[label].value }));
    await open(await call("search/start", { experiment: experiment.value, brain: sketch.value || null, settings: settings.value, fields }));
  });
  experiment.addEventListener("change", fill);
  list.addEventListener("click", ({ target }) => {
    const folder = target instanceof Element && target.closest("button")?.dataset.folder;
    if (folder) open(folder);
  });
  library.watchers.push(fill);
  const first = library.catalog.searching ?? library.catalog.opening.search;
  if (first) shown.open(first);
  fill();
  keepControls("evolve", { experiment, sketch, settings, ...boxes });
  fill();
  const form = element("div", "scrolls", field("Experiment", experiment), summary, field("Sketch", sketch),
    Object.entries(boxes).map(([label, box]) => field(label, box)), section("Other settings", settings), faults.box, button("Start a search", start, "primary wide"), section("Searches", list));
  const left = element("aside", { class: "panel", "aria-label": "Set up a search" }, element("div", "bar", element("h2", "", "Search")), form);
  return { element: element("main", "view evolve", left, shown.middle, shown.side), clock: shown.theatre.clock };
}

class ShownSearch {
  folder = "";
  theatre = new Theatre(false);
  /** @type {Status | undefined} */
  #status;
  /** @type {number | undefined} The generation that the user has picked. With none, the latest plays, or the champion. */
  #picked;
  /** @type {{folder: string, generations: number | null, seed: number} | undefined} */
  #playing;
  #playingSince = 0;
  #seed = 1;
  #faults = faultBox();
  #heading = element("div", "heading");
  #curve = element("canvas", { class: "curve", role: "img", "aria-label": "Fitness by generation" });
  #caption = element("ul", "legend");
  #code = element("pre", { class: "scrolls listing", tabindex: 0, role: "region", "aria-label": "Evolved brain" });
  #picker = element("select", { "aria-label": "Whose best plays" });
  #stop = button("Stop", () => this.#order("search/stop"));
  #resume = button("Resume", () => this.#order("search/resume"), "primary");
  #extend = button(`${MORE_GENERATIONS} more generations`, () => this.#order("search/resume", (this.#status?.generations ?? 0) + MORE_GENERATIONS));
  #report = element("a", { class: "button", target: "_blank", rel: "noopener" }, "Report");
  #body = element("div", { class: "fills", hidden: true });
  #invitation = placard("Evolve a brain", hint("A search fills the ", element("code", "", "evolve(...)"), " holes of a sketch. Start one, or open an earlier one, to see its curve and its best brain play."));
  #generationAt = (/** @type {number} */ x) => x;

  /** @param {(opening: Opening) => void} watchRun */
  constructor(watchRun) {
    const bar = element("div", "bar tools", this.#heading, this.#stop, this.#resume, this.#extend, this.#report);
    this.#body.append(bar, this.#faults.box, element("div", "history", element("div", "bar", this.#caption), this.#curve), this.theatre.element);
    this.middle = element("div", "middle", this.#invitation, this.#body);
    const inspect = button("Ask why", () => this.#playing && watchRun({ call: "search/best", question: this.#playing }));
    const another = button("Another start", () => this.#pick(this.#picked, this.#seed + 1));
    this.actions = element("div", { class: "bar foot", hidden: true }, inspect, another);
    this.side = element("aside", { class: "panel", "aria-label": "The best brain" }, element("div", "bar", element("h2", "", "Best brain"), this.#picker), this.#code, this.actions);
    this.#picker.hidden = true;
    this.#picker.addEventListener("change", () => this.#pick(this.#picker.value ? Number(this.#picker.value) : undefined));
    this.#curve.addEventListener("click", (event) => this.#pick(Math.max(0, Math.min(this.#generationAt(event.offsetX), (this.#status?.curve.length ?? 0) - 1))));
    new ResizeObserver(() => this.#paint()).observe(this.#curve);
  }

  /** @param {string} folder */
  open(folder) {
    [this.folder, this.#status, this.#picked, this.#playing] = [folder, undefined, undefined, undefined];
    [this.#invitation.hidden, this.#body.hidden] = [true, false];
    this.#code.replaceChildren();
    this.theatre.show([]);
    this.#faults.attempt(this.#follow);
  }

  /** @type {(name: string, generations?: number) => Promise<unknown>} */
  #order = (name, generations) => this.#faults.attempt(async () => {
    await call(name, { folder: this.folder, generations });
    // The champion that is shown may not be the one that this leads to.
    if (this.#playing?.generations === null) this.#playing = undefined;
    library.refresh();
    await this.#follow();
  });

  /** @type {(generation: number | undefined, seed?: number) => void} */
  #pick = (generation, seed = this.#seed) => {
    [this.#picked, this.#seed, this.#playingSince] = [generation, seed, -Infinity];
    this.#play();
  };

  /** Goes on for as long as the search that is shown does. */
  #follow = oneAtATime(async () => {
    for (;;) {
      const { folder } = this;
      /** @type {Status} */
      const status = await call("search/status", { folder });
      if (folder !== this.folder) continue;
      this.#status = status;
      this.#show(status);
      await this.#play();
      if (!status.phase) return library.refresh();
      await sleep(LOOK_EVERY);
    }
  });

  /** @param {Status} status */
  #show({ phase, is_finished: isFinished, curve, generations, population, fitness, errors, report_token: token }) {
    const best = curve.at(-1)?.[0];
    update(this.#heading, element("b", "", this.folder), element("span", phase ? "tag live" : "tag", phase ?? (isFinished ? "finished" : "stopped")),
      element("span", "progress", `generation ${curve.length} of ${generations}`, best === undefined ? "" : ` · best ${figure(best)}`));
    const key = ["best", `median of ${population}`].map((name, index) => element("li", "", element("i", { style: `background: ${COLOURS[index]}` }), name));
    update(this.#caption, key, element("li", { class: "formula", title: fitness }, "It ", withCode(fitness)));
    [this.#stop.hidden, this.#resume.hidden, this.#extend.hidden, this.#report.hidden] = [!phase, Boolean(phase) || isFinished, !isFinished, !isFinished];
    this.#report.href = `/report/${this.folder.split("/").map(encodeURIComponent).join("/")}/report.html?token=${token}`;
    const earlier = curve.map((_, index) => /** @type {[string, string]} */ ([String(index), `generation ${index + 1}`]));
    offer(this.#picker, [["", isFinished ? "the champion" : "the latest"], ...earlier], {}, String(this.#picked ?? ""));
    if (errors.length > 0) this.#faults.show(errors);
    this.#paint();
  }

  #paint() {
    if (this.#status) this.#generationAt = paintCurve(this.#curve, this.#status.curve, this.#status.generations, this.#playing?.generations ?? undefined);
  }

  #play = oneAtATime(async () => {
    const [status, { clock }] = [this.#status, this.theatre];
    if (!status?.curve.length) return;
    const wanted = { folder: this.folder, generations: this.#picked ?? (status.is_finished ? null : status.curve.length - 1), seed: this.#seed };
    // A viewer who has paused it, or who is looking at another view, is not interrupted by each new generation.
    const isBusy = !clock.isAtEnd && (!clock.isPlaying || performance.now() - this.#playingSince < LEAST_SHOWING);
    if (JSON.stringify(wanted) === JSON.stringify(this.#playing) || (this.#playing && status.phase && isBusy && this.#playingSince > -Infinity)) return;
    const { run, text, seat } = await call("search/best", wanted);
    const feed = await Feed.open(run);
    if (wanted.folder !== this.folder) return feed.close();
    [this.#playing, this.#playingSince, clock.seat] = [wanted, performance.now(), seat];
    this.#code.replaceChildren(...listing(text));
    this.#picker.hidden = this.actions.hidden = false;
    this.#picker.value = String(this.#picked ?? "");
    this.theatre.show([feed]);
    clock.setPlaying(true);
    this.#paint();
  });
}
