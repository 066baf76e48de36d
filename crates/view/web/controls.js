// The controls that move a clock: play, step, scrub and speed.

import { element, icon, iconButton, update } from "sparrer/dom";
import { timeText } from "sparrer/replay";

/** @import {Clock} from "sparrer/clock" */

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 30];
const FRAMES_IN_A_KEYPRESS = 10;

/** @param {Clock} clock */
export function controls(clock) {
  const play = element("button", { type: "button", class: "play", onclick: () => clock.setPlaying(!clock.isPlaying) });
  const scrub = element("input", { type: "range", class: "scrub", min: 0, value: 0, step: "any", "aria-label": "Time" });
  const readout = element("span", "time");
  const speed = element("select", { "aria-label": "Speed" }, SPEEDS.map((value) => element("option", { value })));
  scrub.addEventListener("input", () => clock.goTo(scrub.valueAsNumber));
  scrub.addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way) return;
    event.preventDefault();
    clock.step(way * (event.shiftKey ? 1 : FRAMES_IN_A_KEYPRESS));
  });
  speed.addEventListener("change", () => (clock.speed = Number(speed.value)));
  clock.watch(() => {
    const [label, [replay]] = [clock.isPlaying ? "Pause" : "Play", clock.replays];
    if (play.title !== label) {
      play.ariaLabel = play.title = label;
      play.replaceChildren(icon(clock.isPlaying ? "pause" : "play"));
    }
    if (scrub.max !== String(clock.duration)) scrub.max = String(clock.duration);
    // Where time is in seconds, speeds are given against real time.
    const usual = replay?.backdrop.time_unit === "s" ? clock.rate : 1;
    SPEEDS.forEach((value, index) => update(speed.options[index], `${Number((value * usual).toPrecision(3))}×`));
    if (speed.value !== String(clock.speed)) speed.value = String(clock.speed);
    scrub.valueAsNumber = clock.time;
    if (replay) update(readout, (scrub.ariaValueText = `${timeText(replay, clock.time, true)} / ${timeText(replay, clock.duration, clock.duration % 1 > 0)}`));
  });
  const [start, back] = [iconButton("start", "To the start", () => clock.goTo(0)), iconButton("back", "Step back", () => clock.step(-1))];
  return element("div", "controls", start, back, play, iconButton("forward", "Step forward", () => clock.step(1)), scrub, readout, speed);
}
