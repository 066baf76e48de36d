// What a debrief adds to a replay: the map of what the trainee could see, and rows that lead to their moments.

import { lastWhere } from "sparrer/replay";
import { showStage } from "sparrer/stage";

/** @import {Clock} from "sparrer/clock" */
/** @import {Known} from "sparrer/known" */
/** @import {Replay} from "sparrer/replay" */

/** @typedef {[number, number[], [number, number][]]} Sample */
/** @typedef {{seat: number, side: number, columns: [string, number][], lists: [string, string[]][], samples: Sample[]}} Sensed As `debrief/mod.rs` describes it. */

/** @type {(sensed: Sensed, time: number) => Known | null} */
function knownAt({ columns, lists, samples }, now) {
  const [time, readings = [], ranges] = samples[lastWhere(samples.length, (index) => samples[index][0] <= now)] ?? [];
  if (readings.length === 0) return null;
  /** @type {Known} */
  const known = { time, things: {}, lists: {} };
  for (const [name, slot] of columns) {
    const dot = name.lastIndexOf(".");
    if (dot > 0) (known.things[name.slice(0, dot)] ??= {})[name.slice(dot + 1)] = readings[slot];
  }
  lists.forEach(([name, fields], list) => {
    const [[start, end], names] = [ranges[list], ["id", ...fields]];
    /** @param {number} item */
    const thing = (item) => Object.fromEntries(names.map((field, place) => [field, readings[start + item * names.length + place]]));
    known.lists[name] = Array.from({ length: (end - start) / names.length }, (_, item) => thing(item));
  });
  return known;
}

/** @type {(replay: Replay, clock: Clock) => void} */
export function showDebrief(replay, clock) {
  const figure = document.querySelector("figure.sensed");
  if (figure instanceof HTMLElement) {
    /** @type {Sensed} */
    const sensed = JSON.parse(figure.querySelector("script")?.textContent ?? "");
    const { seat, side } = sensed;
    showStage(figure, replay, clock, { sight: () => ({ known: knownAt(sensed, clock.time), side, shape: replay.byId.get(seat)?.shape }) });
    clock.goTo(0, seat);
  }
  for (const jump of [...document.querySelectorAll(".jump")].filter((jump) => jump instanceof HTMLElement)) {
    jump.addEventListener("click", () => {
      clock.setPlaying(false);
      clock.goTo(Number(jump.dataset.time), Number(jump.dataset.seat ?? clock.seat));
      document.getElementById("maps")?.scrollIntoView({ block: "nearest" });
    });
  }
  const rows = [...document.querySelectorAll("#events .jump")].filter((jump) => jump instanceof HTMLElement);
  clock.watch(() => rows.forEach((jump) => jump.parentElement?.classList.toggle("to-come", Number(jump.dataset.time) > clock.time)));
}
