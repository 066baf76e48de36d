// Shows one search, which may be a league or an exploit: how far it is, what it has found, and one of its brains playing.

import { COLOURS } from "sparrer/canvas";
import { element, update } from "sparrer/dom";
import { call, library, oneAtATime, sleep } from "sparrer/workbench/api";
import { listing } from "sparrer/workbench/colours";
import { paintCurve } from "sparrer/workbench/curve";
import { trickFindings } from "sparrer/workbench/exploit";
import { Feed } from "sparrer/workbench/feed";
import { Theatre } from "sparrer/workbench/theatre";
import { button, faultBox, figure, hint, offer, placard, withCode } from "sparrer/workbench/widgets";

/** @import {Fault} from "sparrer/workbench/api" */
/** @import {Exploit} from "sparrer/workbench/exploit" */
/** @import {Opening} from "sparrer/workbench/session" */
/** @typedef {{exploit?: undefined, findings: string[], generations: number, rounds: number | null, population: number, fitness: string, curve: (number | null)[][]}} Evolution Only a league has rounds. */
/** @typedef {{phase: string | null, is_finished: boolean, errors: Fault[], report_token: string, episodes: number[] | null} & (Evolution | {exploit: Exploit})} Status It has a phase while it is under way. */
/** @typedef {{generation?: number, round?: number, trick?: boolean}} Pick With nothing in it, the champion. */

const LOOK_EVERY = 500;
/** A brain plays at least this long, or to its end, before a later one takes its place. */
const LEAST_SHOWING = 8000;
const MORE_GENERATIONS = 10;

/** @type {(status: Status) => [string, Pick][]} The brains that can play, by name. The first does until another is picked. */
function playersOf(status) {
  if (status.exploit) return status.is_finished ? [["the trick", { trick: true }]] : [];
  const { rounds, curve, is_finished: isFinished } = status;
  if (!rounds) {
    const bests = curve.map((_, generation) => /** @type {[string, Pick]} */ ([`generation ${generation + 1}`, { generation }]));
    return curve.length > 0 ? [isFinished ? ["the champion", {}] : ["the latest", { generation: curve.length - 1 }], ...bests] : [];
  }
  if (!isFinished) return [];
  /** @type {[string, Pick][]} */
  const players = [["the champion", {}], ["the trick that remains", { trick: true }]];
  for (let round = 1; round <= rounds; round += 1) players.push([`the champion of round ${round}`, { round }], [`the trick of round ${round}`, { round, trick: true }]);
  return players;
}

/** @param {Status} status */
function progressOf(status) {
  if (status.exploit) return `against ${status.exploit.start.victim} in ${status.exploit.start.staging.scenario}`;
  const { rounds, curve, generations } = status;
  if (!rounds) return `generation ${curve.length} of ${generations}${curve.length > 0 ? ` · best ${figure(curve[curve.length - 1][0])}` : ""}`;
  // The first round breeds nothing.
  const inRound = generations / (rounds - 1);
  const bred = Math.ceil(curve.length / inRound);
  return `round ${bred + 1} of ${rounds}${bred ? `, generation ${curve.length - (bred - 1) * inRound} of ${inRound}` : ""}`;
}

/** @param {Status} status What stands in place of the map while no brain can play. */
function meanwhile(status) {
  if (!status.exploit) return [status.rounds ? hint("A league's champions and tricks can be watched once it has finished.") : null];
  if (!status.phase) return [hint("It ended before it had a trick. An exploit keeps no checkpoint.")];
  const [done, all] = status.episodes ?? [];
  return [element("h2", "", "Looking for the trick"), element("progress", { value: done, max: all, "aria-label": "Episodes played" }), all ? hint(`${done} of about ${all} episodes`) : null];
}

export class ShownSearch {
  folder = "";
  theatre = new Theatre(false);
  /** @type {Status | undefined} */
  #status;
  /** The place of the brain that the user has picked, among those that can play. */
  #picked = 0;
  /** @type {Pick & {folder: string, seed: number} | undefined} */
  #playing;
  #playingSince = 0;
  #seed = 1;
  #faults = faultBox();
  #heading = element("div", "heading");
  #findings = element("div", "findings");
  #curve = element("canvas", { class: "curve", role: "img", "aria-label": "Fitness by generation" });
  #caption = element("ul", "legend");
  #history = element("div", { class: "history", hidden: true }, element("div", "bar", this.#caption), this.#curve);
  #meanwhile = element("div", "placard");
  #title = element("h2", "", "Best brain");
  #code = element("pre", { class: "scrolls listing", tabindex: 0, role: "region", "aria-label": "Evolved brain" });
  #picker = element("select", { "aria-label": "Whose best plays", hidden: true });
  #stop = button("Stop", () => this.#order("search/stop"));
  #resume = button("Resume", () => this.#order("search/resume"), "primary");
  #extend = button("", () => this.#status && !this.#status.exploit && this.#goFurther(this.#status));
  #report = element("a", { class: "button", target: "_blank", rel: "noopener" }, "Report");
  #body = element("div", { class: "fills", hidden: true });
  #invitation = placard("Evolve a brain", hint("A search fills the ", element("code", "", "evolve(...)"), " holes of a sketch. Start one, or open an earlier one, to see its curve and its best brain play."),
    hint("To find the trick that beats a brain, cast it under Watch, and press Find the trick."));
  #generationAt = (/** @type {number} */ x) => x;

  /**
   * @param {(opening: Opening) => void} watchRun
   * @param {(folder: string) => Promise<void>} showSearch
   */
  constructor(watchRun, showSearch) {
    this.again = button("Start it again", () => this.#faults.attempt(async () => showSearch(await call("search/exploit", this.#status?.exploit?.start))), "primary");
    const bar = element("div", "bar tools", this.#heading, this.#stop, this.#resume, this.again, this.#extend, this.#report);
    this.#body.append(bar, this.#faults.box, this.#findings, this.#history, this.#meanwhile, this.theatre.element);
    this.middle = element("div", "middle", this.#invitation, this.#body);
    const inspect = button("Ask why", () => this.#playing && watchRun({ call: "search/best", question: this.#playing }));
    const another = button("Another start", () => this.#pick(this.#picked, this.#seed + 1));
    this.actions = element("div", { class: "bar foot", hidden: true }, inspect, another);
    this.side = element("aside", { class: "panel", "aria-label": "The best brain" }, element("div", "bar", this.#title, this.#picker), this.#code, this.actions);
    this.#picker.addEventListener("change", () => this.#pick(Number(this.#picker.value)));
    this.#curve.addEventListener("click", (event) => this.#pickAt(event.offsetX));
    new ResizeObserver(() => this.#paint()).observe(this.#curve);
  }

  /** @param {string} folder */
  open(folder) {
    [this.folder, this.#status, this.#picked] = [folder, undefined, 0];
    [this.#invitation.hidden, this.#body.hidden] = [true, false];
    update(this.#findings);
    this.#clear();
    this.#faults.attempt(this.#follow);
  }

  #clear() {
    [this.#playing, this.#picker.hidden, this.actions.hidden] = [undefined, true, true];
    this.#code.replaceChildren();
    this.theatre.show([]);
  }

  /** @type {(name: string, length?: {generations?: number, rounds?: number}) => Promise<unknown>} */
  #order = (name, length) => this.#faults.attempt(async () => {
    await call(name, { folder: this.folder, ...length });
    // The champion that is shown may not be the one that this leads to.
    if (this.#playing?.generation === undefined) this.#playing = undefined;
    library.refresh();
    await this.#follow();
  });

  /** @param {Evolution} evolution */
  #goFurther({ rounds, generations }) {
    return this.#order("search/resume", rounds ? { rounds: rounds + 1 } : { generations: generations + MORE_GENERATIONS });
  }

  /** @type {(place: number, seed?: number) => void} */
  #pick = (place, seed = this.#seed) => {
    [this.#picked, this.#seed, this.#playingSince] = [place, seed, -Infinity];
    this.#faults.attempt(this.#play);
  };

  /** @param {number} x On the curve. In a league, it picks that round's champion. */
  #pickAt(x) {
    const status = this.#status;
    if (!status || status.exploit) return;
    const generation = Math.max(0, Math.min(this.#generationAt(x), status.curve.length - 1));
    const round = status.rounds && Math.floor((generation * (status.rounds - 1)) / status.generations) + 2;
    this.#pick(Math.max(0, playersOf(status).findLastIndex(([, pick]) => (round ? pick.round === round && !pick.trick : pick.generation === generation))));
  }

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
  #show(status) {
    const { phase, is_finished: isFinished, errors, report_token: token, exploit } = status;
    const [players, isStopped] = [playersOf(status), !phase && !isFinished];
    update(this.#heading, element("b", "", this.folder), element("span", { class: phase ? "tag live" : "tag", title: phase ?? undefined }, phase ?? (isFinished ? "finished" : "stopped")),
      element("span", "progress", progressOf(status)));
    [this.#stop.hidden, this.#resume.hidden, this.again.hidden] = [!phase, !isStopped || Boolean(exploit), !isStopped || !exploit];
    [this.#extend.hidden, this.#report.hidden, this.#history.hidden] = [!isFinished || Boolean(exploit), !isFinished, Boolean(exploit)];
    this.#report.href = `/report/${this.folder.split("/").map(encodeURIComponent).join("/")}/report.html?token=${token}`;
    [this.theatre.element.hidden, this.#meanwhile.hidden] = [players.length === 0, players.length > 0];
    update(this.#meanwhile, meanwhile(status));
    offer(this.#picker, players.map(([name], place) => [String(place), name]), {}, String(this.#picked));
    if (players.length === 0) update(this.#title, exploit ? "Trick" : "Best brain");
    if (players.length === 0 && this.#code.hasChildNodes()) this.#clear();
    if (errors.length > 0) this.#faults.show(errors);
    if (status.exploit) return update(this.#findings, status.exploit.found && trickFindings(status.exploit.found));
    update(this.#findings, status.findings.map((finding) => element("p", "", withCode(finding))));
    update(this.#extend, status.rounds ? "1 more round" : `${MORE_GENERATIONS} more generations`);
    const key = ["best", `median of ${status.population}`].map((name, index) => element("li", "", element("i", { style: `background: ${COLOURS[index]}` }), name));
    update(this.#caption, key, element("li", { class: "formula", title: status.fitness }, "It ", withCode(status.fitness)));
    this.#paint();
  }

  #paint() {
    const status = this.#status;
    if (status && !status.exploit) this.#generationAt = paintCurve(this.#curve, status.curve, status.generations, (status.rounds ?? 2) - 1, this.#playing?.generation);
  }

  #play = oneAtATime(async () => {
    const [status, { clock }] = [this.#status, this.theatre];
    const players = status ? playersOf(status) : [];
    if (players.length === 0) return;
    const wanted = { folder: this.folder, ...(players[this.#picked] ?? players[0])[1], seed: this.#seed };
    // A viewer who has paused it, or who is looking at another view, is not interrupted by each new generation.
    const isBusy = !clock.isAtEnd && (!clock.isPlaying || performance.now() - this.#playingSince < LEAST_SHOWING);
    if (JSON.stringify(wanted) === JSON.stringify(this.#playing) || (this.#playing && status?.phase && isBusy && this.#playingSince > -Infinity)) return;
    const { run, text, seat } = await call("search/best", wanted);
    const feed = await Feed.open(run);
    if (wanted.folder !== this.folder) return feed.close();
    [this.#playing, this.#playingSince, clock.seat] = [wanted, performance.now(), seat];
    update(this.#title, wanted.trick ? "Trick" : "Best brain");
    this.#code.replaceChildren(...listing(text));
    [this.#picker.hidden, this.actions.hidden] = [players.length < 2, false];
    this.#picker.value = String(this.#picked);
    this.theatre.show([feed]);
    clock.setPlaying(true);
    this.#paint();
  });
}
