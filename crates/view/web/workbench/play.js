// Play against the brains by keyboard. The page has only what the seat's own sensors tell.

import { NM } from "sparrer/air";
import { Clock } from "sparrer/clock";
import { element, update } from "sparrer/dom";
import { nameOf, timeText, unpack } from "sparrer/replay";
import { showStage } from "sparrer/stage";
import { call, library } from "sparrer/workbench/api";
import { resultTable, warningList } from "sparrer/workbench/result";
import { StagingForm } from "sparrer/workbench/staging";
import { mapFigure } from "sparrer/workbench/theatre";
import { button, faultBox, field, hint, offer, placard, section, withCode } from "sparrer/workbench/widgets";

/** @import {Known, Sight} from "sparrer/known" */
/** @import {Replay} from "sparrer/replay" */
/** @typedef {{key: string, codes: string[], cap: string, does: string, isTrigger?: boolean}} Binding */

/** @type {Binding[]} The wolf has only the first two. */
const BINDINGS = [
  { key: "left", codes: ["ArrowLeft", "KeyA"], cap: "←", does: "turn left" },
  { key: "right", codes: ["ArrowRight", "KeyD"], cap: "→", does: "turn right" },
  { key: "faster", codes: ["ArrowUp"], cap: "↑", does: "faster" },
  { key: "slower", codes: ["ArrowDown"], cap: "↓", does: "slower" },
  { key: "climb", codes: ["KeyW"], cap: "W", does: "climb" },
  { key: "dive", codes: ["KeyS"], cap: "S", does: "dive" },
  { key: "next_target", codes: ["KeyT"], cap: "T", does: "next target", isTrigger: true },
  { key: "lock", codes: ["KeyL"], cap: "L", does: "lock it", isTrigger: true },
  { key: "fire", codes: ["Space"], cap: "Space", does: "fire, once locked", isTrigger: true },
  { key: "strike", codes: ["KeyB"], cap: "B", does: "bomb the nearest site", isTrigger: true },
];
/** @type {Record<string, [string, string][]>} Updates in a second, the usual first. */
const PACES = {
  wolf: [["30", "30 ticks a second"], ["15", "15 ticks a second"], ["60", "60 ticks a second"]],
  fighter: [["8", "4 × real time"], ["2", "real time"], ["4", "2 × real time"], ["16", "8 × real time"], ["40", "20 × real time"]],
};

/** @type {[string, string][]} */
const AIMS = [["", "No"], ["0.3", "To win 3 games in 10"], ["0.5", "To an even game"], ["0.7", "To win 7 games in 10"], ["win", "To win all it can"]];

const nextFrame = () => new Promise((done) => requestAnimationFrame(done));

/** @param {(name: string) => void} watchRecording */
export function playView(watchRecording) {
  const [seat, pace, faults] = [element("select"), element("select"), faultBox()];
  const [screen, keyList, instruments] = [element("div", "screen"), element("div", "keys"), element("div")];
  const role = () => form.sides.find((side) => side.seats.includes(seat.value))?.role ?? "fighter";
  const [aim, trainee] = [element("select"), element("input", { type: "text", value: "me", maxlength: 60, spellcheck: "false" })];
  const [aimField, traineeField] = [field("Opponent adapts", aim), field("Trainee", trainee)];
  const noRules = hint("An opponent whose brain has rules, such as ", element("code", "", "fighter-rules"), ", can adapt to you from game to game.");
  const canAdapt = () => form.sides.some((side) => side.has_rules && !side.seats.includes(seat.value));
  const showAdapting = () => {
    aimField.hidden = !canAdapt();
    traineeField.hidden = !canAdapt() || !aim.value;
    noRules.hidden = canAdapt() || role() !== "fighter";
  };
  offer(aim, AIMS);
  aim.addEventListener("change", showAdapting);
  const showSeat = () => {
    showAdapting();
    offer(pace, PACES[role()]);
    const rows = [...BINDINGS.slice(0, role() === "wolf" ? 2 : undefined), { cap: "P", does: "pause" }, { cap: "Esc", does: "end the game" }];
    update(keyList, rows.map(({ cap, does }) => element("div", "", element("kbd", "", cap), does)));
  };
  const listSeats = async () => {
    await form.describe();
    offer(seat, form.sides.filter((side) => side.is_playable).flatMap((side) => side.seats));
    showSeat();
  };
  const describe = () => faults.attempt(listSeats);
  const form = new StagingForm(describe);
  seat.addEventListener("change", showSeat);

  const play = () => faults.attempt(async () => {
    await listSeats();
    const adapt = canAdapt() && aim.value ? { trainee: trainee.value, target: aim.value === "win" ? null : Number(aim.value) } : null;
    const started = await call("game/start", { staging: form.value, seat: seat.value, adapt });
    settings.disabled = true;
    try {
      const saves = await new Game(started, seat.value, Number(pace.value), screen, instruments).ended;
      screen.replaceChildren(placard(saves ? "Saving the game…" : "Ending the game…"));
      await finish(started.game, saves);
    } finally {
      settings.disabled = false;
      update(instruments);
    }
  });
  /** @type {(game: number, saves: boolean) => Promise<void>} */
  const finish = async (game, saves) => {
    const saved = await call("game/end", { game, saves }).catch((error) => {
      screen.replaceChildren(placard("The game was not saved", button("Try again", () => faults.attempt(() => finish(game, true)), "primary")));
      throw error;
    });
    if (!saved) return invite();
    form.reseed();
    await library.refresh();
    const watch = button("Watch the replay", () => watchRecording(saved.name), "primary");
    screen.replaceChildren(placard(verdict(saved.result, seat.value), saved.was_lost && hint("Your own aircraft was lost."),
      ...warningList({ ...saved.result, warnings: saved.breaches }), resultTable([saved.result]),
      saved.adapted && element("p", "hint adapted", withCode(saved.adapted)),
      hint("Saved as ", element("code", "saved", saved.name), ". It replays exactly, and ", element("code", "", "sparrer imitate"), " can learn from it."),
      element("div", "row", watch, button("Play again", play))));
    watch.focus();
  };
  const invite = () => screen.replaceChildren(placard("Take a seat",
    hint("Steer the wolf or fly a fighter against the brains. You see only what that seat's sensors tell, as a brain would."), button("Start the game", play, "primary")));
  const settings = element("fieldset", "scrolls", field("Your seat", seat), field("Pace", pace), aimField, traineeField, noRules,
    element("hr"), form.element, faults.box);
  const left = element("aside", { class: "panel", "aria-label": "Set up the game" }, element("div", "bar", element("h2", "", "Game")), settings);
  const right = element("aside", { class: "panel", "aria-label": "Cockpit" }, element("div", "bar", element("h2", "", "Cockpit")), element("div", "scrolls", instruments, section("Keys", keyList)));
  invite();
  describe();
  return { element: element("main", "view play", left, element("div", "middle", screen), right) };
}

/** @type {(result: import("sparrer/workbench/feed").Result, seat: string) => string} */
function verdict({ metrics }, seat) {
  if (metrics.sheep_left === 0) return `All caught in ${metrics.ticks} ticks`;
  return { 0: "Your side lost", 0.5: "A draw", 1: "Your side won" }[metrics[`${seat.split(".")[0]}.won`] ?? -1] ?? "The game is over";
}

class Game {
  #held = new Set();
  #pressed = new Set();
  #isPaused = true;
  /** @type {boolean | undefined} Set once the player has ended it. */
  #saves;
  #clock = new Clock();
  #over = new AbortController();
  #cover = element("div", "cover");

  /**
   * @param {{game: number, side: number, names: string[], period: number, backdrop: Replay["backdrop"]}} started
   * @param {string} seat
   * @param {number} pace
   * @param {HTMLElement} screen
   * @param {HTMLElement} instruments
   */
  constructor({ game, side, names, period, backdrop }, seat, pace, screen, instruments) {
    const minds = names.map((name) => ({ name, side, brain: "", goals: [], running: [], detail: null }));
    this.replay = unpack({ title: "", backdrop, sides: [], quantum: 1, times: [0], tracks: [], minds, goals: [], events: [] });
    /** @type {Sight} */
    this.sight = { known: null, side };
    const figure = mapFigure(element("b", "", `You are ${seat}`));
    screen.replaceChildren(figure, this.#cover);
    this.map = /** @type {HTMLElement} */ (figure.querySelector("canvas"));
    showStage(figure, this.replay, this.#clock, { sight: () => this.sight, ownsWheel: true, leavesArrows: true, until: this.#over.signal });
    const { signal } = this.#over;
    addEventListener("keydown", (event) => screen.checkVisibility() && this.#press(event), { signal });
    addEventListener("keyup", (event) => this.#held.delete(BINDINGS.find(({ codes }) => codes.includes(event.code))?.key), { signal });
    // A hidden tab gets no animation frames, so the pause is sent at once.
    const lookAway = () => {
      this.#pause("Paused");
      call("game/keys", { game, held: [], pressed: [], updates_per_second: 0 }).catch(() => {});
    };
    addEventListener("blur", lookAway, { signal });
    addEventListener("hashchange", lookAway, { signal });
    this.#pause("Ready");
    this.ended = this.#run(game, pace, period, instruments).finally(() => this.#over.abort());
  }

  /** @param {string} title */
  #pause(title) {
    this.#isPaused = true;
    this.#held.clear();
    const go = button(title === "Ready" ? "Go" : "Go on", () => this.#resume(), "primary");
    const ends = [title !== "Ready" && button("End and save", () => (this.#saves = true)), button("Discard", () => (this.#saves = false))];
    this.#cover.replaceChildren(placard(title, element("div", "row", go, ends)));
    this.#cover.hidden = false;
    (title === "End the game?" ? ends[0] || go : go).focus();
  }

  #resume() {
    this.#isPaused = false;
    this.#cover.hidden = true;
    this.map.focus();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.code === "Escape") return this.#pause("End the game?");
    if (event.code === "KeyP") return this.#isPaused ? this.#resume() : this.#pause("Paused");
    const binding = BINDINGS.find(({ codes }) => codes.includes(event.code));
    if (!binding || this.#isPaused) return;
    event.preventDefault();
    if (!event.repeat) this.#pressed.add(binding.key);
    if (!binding.isTrigger) this.#held.add(binding.key);
  }

  /** @type {(game: number, pace: number, period: number, instruments: HTMLElement) => Promise<boolean>} Gives whether to save it. */
  async #run(game, pace, period, instruments) {
    let sensedAt = 0;
    while (this.#saves === undefined) {
      const keys = { game, held: [...this.#held], pressed: [...this.#pressed], updates_per_second: this.#isPaused ? 0 : pace };
      this.#pressed.clear();
      const seen = await call("game/keys", keys);
      if (!seen) return true;
      if (seen.known.time !== this.sight.known?.time) sensedAt = performance.now();
      Object.assign(this.sight, seen);
      this.#clock.time = seen.known.time + period * Math.min(1, ((performance.now() - sensedAt) / 1000) * keys.updates_per_second);
      this.#clock.redraw();
      update(instruments, cockpit(this.replay, seen.known, seen.target));
      await nextFrame();
    }
    return this.#saves;
  }
}

/** @type {(replay: Replay, known: Known, target: number | null) => (HTMLElement | false)[]} */
function cockpit(replay, { time, things, lists }, target) {
  const { self } = things;
  /** @param {number} angle */
  const degrees = (angle) => `${(Math.round((angle * 180) / Math.PI) + 360) % 360}°`;
  /** @param {[string, string | number][]} dials */
  const panel = (dials) => element("div", "dials", dials.map(([label, value]) => element("div", { "data-dial": label }, element("b", "", String(value)), element("small", "", label))));
  if (replay.backdrop.board) return [panel([["tick", time], ["heading", degrees(self.heading)], ["to the herd", `${Math.round(things.herd.range)} px`]])];
  const contacts = lists.hostiles.map((contact) => element("div", contact.id === target ? "contact chosen" : "contact",
    element("b", "", nameOf(replay, contact.id)), `${degrees(contact.bearing)} · ${Math.round(contact.range / NM)} nm`,
    element("span", "tag", contact.supported ? "guiding" : contact.locked ? "locked" : "")));
  const warning = things.threat.known ? `Missile at ${degrees(things.threat.bearing)}` : things.spike.known ? `Locked from ${degrees(things.spike.bearing)}` : "";
  return [
    panel([["time", timeText(replay, time)], ["heading", degrees(self.heading)], ["kt", Math.round((self.speed * 3600) / NM)],
      ["ft", Math.round(self.altitude / 30.48) * 100], ["missiles", self.missiles], ["fuel", `${Math.round(self.fuel * 100)}%`]]),
    element("p", warning ? "alarm on" : "alarm", warning || "No warning"),
    section("Contacts", contacts.length > 0 ? contacts : hint("None. The radar sees only ahead.")),
    self.bombs > 0 && hint(`${self.bombs} bombs left.`),
  ];
}
