// Stands in for the map of a world that draws nothing: the chosen agent's actions and sensors over time.

import { circle, extent, line, lines, text } from "sparrer/canvas";
import { DIM } from "sparrer/glyphs";
import { frameAt, updateAt, valueAt } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */
/** @import {Scene} from "sparrer/stage" */

const GAP = 12;
const HEADING = 18;
/** @param {number} value */
const short = (value) => String(Number(value.toPrecision(4)));

/** @param {Scene} scene Gives a line on what is shown. */
export function paintPlots({ pen, width, height, replay, time, seat }) {
  const mind = replay.minds[seat];
  const rowsAtMost = Math.max(1, Math.floor(height / 62));
  const plots = mind?.detail?.plots.slice(0, rowsAtMost * Math.max(1, Math.floor(width / 190))) ?? [];
  pen.fillStyle = "#0e1722";
  pen.fillRect(0, 0, width, height);
  const columns = Math.max(1, Math.ceil(plots.length / rowsAtMost));
  const rows = Math.ceil(plots.length / columns);
  const [across, down] = [(width - GAP) / columns - GAP, Math.min(160, (height - GAP) / rows) - GAP - HEADING];
  plots.forEach(([name, series], index) => {
    const [left, top] = [GAP + Math.floor(index / rows) * (across + GAP), GAP + HEADING + (index % rows) * (down + GAP + HEADING)];
    const [low, high] = extent(series.flatMap(([, value]) => value ?? []));
    /** @type {(time: number, value: number) => Point} */
    const at = (time, value) => [left + (across * Math.min(time, replay.duration)) / (replay.duration || 1), top + 3 + (down - 6) * (high > low ? (high - value) / (high - low) : 0.5)];
    /** @type {Point[][]} */
    const stretches = [[]];
    for (let pixel = 0; pixel <= across; pixel += 1) {
      const then = (replay.duration * pixel) / across;
      const frame = frameAt(replay, then);
      const value = valueAt(series, frame) ?? null;
      if (value === null || (valueAt(mind.is_gone, frame) && frame < replay.times.length - 1)) stretches.push([]);
      else stretches.at(-1)?.push(at(then, value));
    }
    // An action has brackets in its name.
    const [colour, now] = [name.includes("(") ? "#ff9d47" : "#58b4ff", valueAt(series, updateAt(replay, time)) ?? null];
    pen.fillStyle = "#152131";
    pen.fillRect(left, top, across, down);
    if (high > low) [high, low].forEach((end, row) => text(pen, short(end), [left + 4, row ? top + down - 4 : top + 11], "#5f7389"));
    lines(pen, stretches, colour, 1.5);
    line(pen, [[at(time, low)[0], top], [at(time, low)[0], top + down]], `${DIM}88`);
    if (now !== null) circle(pen, at(time, now), 3, colour);
    text(pen, name, [left, top - 5], DIM, "left", across - 60);
    text(pen, now === null ? "none" : short(now), [left + across, top - 5], colour, "right");
  });
  return plots.length > 0 ? `the actions and sensors of ${mind.name}` : "";
}
