// The chosen agent's desire for each goal over time, on a scale of powers of ten.

import { SOFT, goalColour, line, text } from "sparrer/canvas";
import { valueAt } from "sparrer/replay";
import { LEFT, showChart } from "sparrer/timeline";

/** @import {Clock} from "sparrer/clock" */
/** @import {Replay} from "sparrer/replay" */

const MOST_POWERS = 6;

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Replay} replay
 * @param {Clock} clock
 */
export function showScores(canvas, replay, clock) {
  showChart(canvas, replay, clock, ({ pen, height, xOf }) => {
    const { detail, goals, running } = replay.minds[clock.seat];
    const powers = (detail?.scores ?? []).flat().flatMap(([, value]) => (typeof value === "number" ? [Math.log10(value)] : []));
    if (!detail || powers.length === 0) return text(pen, "No scores for this agent.", [LEFT + 8, 20], SOFT);
    const top = Math.floor(powers.reduce((a, b) => Math.max(a, b))) + 1;
    const bottom = Math.max(top - MOST_POWERS, Math.floor(powers.reduce((a, b) => Math.min(a, b))));
    /** @param {number} value */
    const yOf = (value) => 8 + (height - 14) * Math.min(1, (top - Math.log10(value)) / (top - bottom));
    for (let power = bottom; power <= top; power += 1) {
      const value = Number(`1e${power}`);
      line(pen, [[LEFT, yOf(value)], [xOf(replay.duration), yOf(value)]], "#e1e6ec");
      text(pen, String(value), [LEFT - 8, yOf(value) + 4], SOFT, "right");
    }

    const frames = Math.min(replay.byId.get(clock.seat)?.x.length ?? 0, replay.times.length - 1);
    const step = Math.ceil(frames / 2000);
    detail.scores.forEach((series, index) => {
      for (let frame = 0; frame < frames; frame += step) {
        const next = Math.min(frame + step, frames);
        const [value, after] = [valueAt(series, frame), valueAt(series, next)];
        if (typeof value !== "number") continue;
        const isRunning = valueAt(running, frame)?.goal === goals[index];
        const [from, to] = [replay.times[frame], replay.times[next]].map(xOf);
        const end = typeof after === "number" ? after : value;
        line(pen, [[from, yOf(value)], [to + 0.4, yOf(end)]], goalColour(replay, goals[index]), isRunning ? 4 : 1.3);
      }
    });
  });
}
