// One game as it is played: the keys, the map and the cockpit. The page has only what the seat's own sensors tell.

import { NM } from "sparrer/air";
import { Clock } from "sparrer/clock";
import { element, isShown, update } from "sparrer/dom";
import { nameOf, timeText, unpack } from "sparrer/replay";
import { showStage } from "sparrer/stage";
import { call } from "sparrer/workbench/api";
import { mapFigure } from "sparrer/workbench/theatre";
import { button, hint, placard, section } from "sparrer/workbench/widgets";

/** @import {Known, Sight} from "sparrer/known" */
/** @import {Replay} from "sparrer/replay" */
/** @typedef {{game: number, holder: number | null, seat: string, role: string, side: number, names: string[], period: number, backdrop: Replay["backdrop"], has_begun: boolean}} Started */
/** @typedef {{key: string, codes: string[], cap: string, does: string, isTrigger?: boolean}} Binding */

/** @type {Binding[]} The wolf has only the first two. */
export const BINDINGS = [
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

const nextFrame = () => new Promise((done) => requestAnimationFrame(done));

export class Game {
  #held = new Set();
  #pressed = new Set();
  #isPaused = true;
  /** @type {boolean | undefined} Set once the player has ended it. */
  #saves;
  #clock = new Clock();
  #over = new AbortController();
  #cover = element("div", "cover");

  /**
   * @param {Started} started
   * @param {number} pace
   * @param {HTMLElement} screen
   * @param {HTMLElement} instruments
   */
  constructor({ game, holder, seat, side, names, period, backdrop, has_begun: hasBegun }, pace, screen, instruments) {
    const minds = names.map((name) => ({ name, side, brain: "", goals: [], running: [], detail: null }));
    this.replay = unpack({ title: "", backdrop, sides: [], quantum: 1, times: [0], tracks: [], minds, goals: [], events: [] });
    /** @type {Sight} */
    this.sight = { known: null, side };
    const figure = mapFigure(element("b", "", `You are ${seat}`));
    screen.replaceChildren(figure, this.#cover);
    this.map = /** @type {HTMLElement} */ (figure.querySelector("canvas"));
    showStage(figure, this.replay, this.#clock, { sight: () => this.sight, ownsWheel: true, leavesArrows: true, until: this.#over.signal });
    const { signal } = this.#over;
    addEventListener("keydown", (event) => isShown(screen) && this.#press(event), { signal });
    addEventListener("keyup", (event) => this.#held.delete(BINDINGS.find(({ codes }) => codes.includes(event.code))?.key), { signal });
    // A hidden tab gets no animation frames, so the pause is sent at once.
    const lookAway = () => {
      this.#pause("Paused");
      call("game/keys", { game, holder, held: [], pressed: [], updates_per_second: 0 }).catch(() => {});
    };
    addEventListener("blur", lookAway, { signal });
    addEventListener("hashchange", lookAway, { signal });
    this.#pause(hasBegun ? "Paused" : "Ready");
    this.ended = this.#run({ game, holder }, pace, period, instruments).finally(() => this.#over.abort());
  }

  /** @param {string} title */
  #pause(title) {
    this.#isPaused = true;
    this.#held.clear();
    const go = button(title === "Ready" ? "Go" : "Go on", () => this.#resume(), "primary");
    const ends = [title !== "Ready" && button("End and save", () => (this.#saves = true)), button("Discard", () => (title === "Ready" || confirm("Discard this game?")) && (this.#saves = false))];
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
    // A fire key that is still held must not press the button that has just got the focus.
    if (binding && event.repeat) event.preventDefault();
    if (!binding || this.#isPaused) return;
    event.preventDefault();
    if (!event.repeat) this.#pressed.add(binding.key);
    if (!binding.isTrigger) this.#held.add(binding.key);
  }

  /** @type {(which: object, pace: number, period: number, instruments: HTMLElement) => Promise<boolean>} Gives whether to save it. */
  async #run(which, pace, period, instruments) {
    let sensedAt = 0;
    while (this.#saves === undefined) {
      const keys = { ...which, held: [...this.#held], pressed: [...this.#pressed], updates_per_second: this.#isPaused ? 0 : pace };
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
