// The middle of every view: one map for each run, side by side on one clock, with the controls and the charts below.

import { Clock } from "sparrer/clock";
import { controls } from "sparrer/controls";
import { element, update } from "sparrer/dom";
import { frameAt, updateAt } from "sparrer/replay";
import { showScores } from "sparrer/scores";
import { newCamera, showStage } from "sparrer/stage";
import { goalLegend, showTimeline } from "sparrer/timeline";
import { oneAtATime } from "sparrer/workbench/api";
import { shortcuts, tabs } from "sparrer/workbench/widgets";

/** @import {Child} from "sparrer/dom" */
/** @import {Sight} from "sparrer/known" */
/** @import {Feed} from "sparrer/workbench/feed" */

const ROW_HEIGHT = 14;
const MOST_IN_LEGEND = 24;

/** @param {Child[]} caption */
export function mapFigure(...caption) {
  const canvas = element("canvas", { tabindex: 0, role: "img", "aria-label": "Map" });
  return element("figure", "stage", element("figcaption", "", ...caption, element("span", "status")), canvas);
}

export class Theatre {
  clock = new Clock();
  /** @type {Feed[]} */
  feeds = [];
  /** Whether the maps show only what the chosen agent knows. */
  showsKnown = false;
  #maps = element("div", "maps");
  #goals = element("div", "charts");
  #scores = element("div", "charts");
  #legend = element("ul", "legend");
  #shown = new AbortController();

  /** @param {boolean} hasCharts */
  constructor(hasCharts) {
    this.hasCharts = hasCharts;
    const chooser = tabs("Chart", { Goals: this.#goals, Scores: this.#scores });
    const charts = hasCharts && element("div", "history", element("div", "bar", chooser.bar, this.#legend), this.#goals, this.#scores);
    this.element = element("div", "theatre", this.#maps, controls(this.clock), charts);
    const { clock } = this;
    let chosen = 0;
    clock.watch(() => chosen === (chosen = clock.seat) || this.#scrollToRow(chosen));
    shortcuts(this.element, { " ": () => clock.setPlaying(!clock.isPlaying), ",": () => clock.step(-1), ".": () => clock.step(1) });
  }

  /**
   * Any run that was shown and is not among these is closed.
   * @param {Feed[]} feeds
   * @param {(feed: Feed, index: number) => Child[]} caption
   */
  show(feeds, caption = (feed) => [element("b", "", feed.replay.title)]) {
    this.#shown.abort();
    this.#shown = new AbortController();
    this.feeds.filter((feed) => !feeds.includes(feed)).forEach((feed) => feed.close());
    const [{ clock }, until, camera] = [this, this.#shown.signal, newCamera(feeds.map((feed) => feed.replay))];
    if (!feeds.some((feed) => this.feeds.includes(feed))) Object.assign(clock, { time: 0, duration: 0 });
    [this.feeds, clock.replays] = [feeds, camera.replays];
    [this.#maps, this.#goals, this.#scores].forEach((holder) => holder.replaceChildren());
    feeds.forEach((feed, index) => {
      feed.onChange = () => this.#measure();
      const figure = this.#maps.appendChild(mapFigure(...caption(feed, index)));
      showStage(figure, feed.replay, clock, { camera, until, ownsWheel: true, sight: this.#sightOf(feed) });
      if (!this.hasCharts) return;
      const extras = { until, flags: () => feed.about.changes.map((change) => change.time) };
      const canvas = (/** @type {HTMLElement} */ holder, /** @type {string} */ label) => holder.appendChild(element("canvas", { role: "img", "aria-label": label }));
      showTimeline(canvas(this.#goals, "Timeline of goals and shots"), feed.replay, clock, ROW_HEIGHT, extras);
      showScores(canvas(this.#scores, "Scores over time"), feed.replay, clock, extras);
    });
    this.#measure();
  }

  get untilNextShow() {
    return this.#shown.signal;
  }

  /** @param {number} seat */
  #scrollToRow(seat) {
    const { scrollTop, scrollHeight, clientHeight } = this.#goals;
    const place = (scrollHeight * (seat + 1)) / ((this.feeds[0]?.replay.minds.length ?? 0) + 1);
    if (place < scrollTop || place + ROW_HEIGHT > scrollTop + clientHeight) this.#goals.scrollTop = place - clientHeight / 2;
  }

  #measure() {
    const { clock, feeds } = this;
    const loading = feeds.filter((feed) => !feed.isComplete).map((feed) => feed.replay.duration);
    // While a new future loads, the axis keeps its old length.
    clock.duration = Math.max(loading.length ? clock.duration : 0, ...feeds.map((feed) => feed.replay.duration));
    clock.loaded = Math.min(...loading);
    clock.goTo(clock.time);
    this.element.ariaBusy = String(loading.length > 0);
    const replay = feeds.at(-1)?.replay;
    const used = new Set(replay?.minds.flatMap((mind) => mind.running.map(([, running]) => running?.phase ?? running?.goal)));
    if (replay) update(this.#legend, goalLegend(replay, replay.goals.filter((goal) => used.has(goal)).slice(0, MOST_IN_LEGEND)));
  }

  /** @param {Feed} feed */
  #sightOf(feed) {
    const { clock } = this;
    /** @type {Sight} */
    let sight = { known: null, side: 0 };
    let asked = "";
    const ask = oneAtATime(async () => {
      const { seat } = clock;
      sight = { known: await feed.ask("run/known", { seat, frame: updateAt(feed.replay, clock.time) }), side: feed.replay.minds[seat]?.side ?? 0, shape: feed.replay.byId.get(seat)?.shape };
      clock.redraw();
    });
    return () => {
      if (!this.showsKnown) return undefined;
      const wanted = [clock.seat, Math.floor(frameAt(feed.replay, clock.time)), feed.revision].join();
      if (asked !== wanted) ask();
      asked = wanted;
      return sight;
    };
  }
}
