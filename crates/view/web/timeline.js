// Charts along the episode's time: the frame that they share, and the timeline of goals and shots.

import { INK, SOFT, begin, circle, goalColour, line, roundStep, symbol, text } from "sparrer/canvas";
import { element } from "sparrer/inspector";
import { timeText } from "sparrer/replay";

/** @import {Pen} from "sparrer/canvas" */
/** @import {Clock} from "sparrer/clock" */
/** @import {Replay} from "sparrer/replay" */
/** @typedef {{pen: Pen, width: number, height: number, xOf: (time: number) => number}} Chart */

export const LEFT = 64;
const RIGHT = 22;
const AXIS = 20;
const MOST_HEIGHT = 4000;
const SHOT = new Path2D("M0 -5L5 4H-5Z");

/**
 * Shows a chart with a cursor that follows the clock, and moves the clock on a click or a drag.
 * The chart itself is painted again only when its size or the chosen agent changes.
 * @param {HTMLCanvasElement} canvas
 * @param {Replay} replay
 * @param {Clock} clock
 * @param {(chart: Chart) => void} paint
 * @param {(y: number) => number | undefined} seatAt
 */
export function showChart(canvas, replay, clock, paint, seatAt = () => undefined) {
  const still = document.createElement("canvas");
  const perTime = () => (canvas.clientWidth - LEFT - RIGHT) / replay.duration;
  /** @param {number} time */
  const xOf = (time) => LEFT + time * perTime();
  let painted = "";
  clock.watch(() => {
    const { pen, width, height } = begin(canvas);
    if (painted !== `${width} ${height} ${clock.seat}`) {
      painted = `${width} ${height} ${clock.seat}`;
      const chart = { ...begin(still, canvas), height: height - AXIS, xOf };
      paintTimeAxis(chart, replay);
      paint(chart);
    }
    pen.drawImage(still, 0, 0, width, height);
    line(pen, [[xOf(clock.time), 0], [xOf(clock.time), height - AXIS]], INK, 1.5);
  });
  /** @param {PointerEvent} event */
  const point = (event) => event.buttons === 1 && clock.goTo((event.offsetX - LEFT) / perTime(), seatAt(event.offsetY));
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointermove", point);
}

/**
 * @param {Chart} chart
 * @param {Replay} replay
 */
function paintTimeAxis({ pen, height, xOf }, replay) {
  const unit = replay.backdrop.board || replay.duration < 180 ? 1 : 60;
  const step = unit * Math.max(1, roundStep(replay.duration / unit / 16));
  for (let time = 0; time <= replay.duration; time += step) {
    line(pen, [[xOf(time), 0], [xOf(time), height]], "#e1e6ec");
    text(pen, timeText(replay, time), [xOf(time), height + 14], SOFT, "center");
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLElement} legend
 * @param {Replay} replay
 * @param {Clock} clock
 */
export function showTimeline(canvas, legend, replay, clock) {
  const row = Math.min(24, MOST_HEIGHT / replay.minds.length);
  canvas.style.height = `${row * replay.minds.length + AXIS}px`;
  legend.append(...replay.goals.map((goal) => {
    const swatch = element("i", "");
    swatch.style.background = goalColour(replay, goal);
    return element("li", "", swatch, goal);
  }));
  /** @param {Chart} chart */
  const paint = (chart) => {
    replay.minds.forEach((mind, seat) => {
      chart.pen.font = `${seat === clock.seat ? "bold " : ""}11px system-ui, sans-serif`;
      if (seat % Math.ceil(12 / row) === 0) text(chart.pen, mind.name, [LEFT - 8, (seat + 0.5) * row + 4], INK, "right");
      mind.running.forEach(([frame, running], index) => {
        if (!running) return;
        const [from, to] = [replay.times[frame], replay.times[mind.running[index + 1]?.[0]] ?? replay.duration].map(chart.xOf);
        chart.pen.fillStyle = goalColour(replay, running.goal);
        chart.pen.fillRect(from, (seat + 0.12) * row, Math.max(1, to - from), 0.76 * row);
      });
    });
    if (row >= 12) paintEvents(chart, replay, row);
  };
  showChart(canvas, replay, clock, paint, (y) => Math.max(0, Math.min(Math.floor(y / row), replay.minds.length - 1)));
}

/**
 * @param {Chart} chart
 * @param {Replay} replay
 * @param {number} row
 */
function paintEvents({ pen, xOf }, replay, row) {
  pen.font = "bold 15px system-ui, sans-serif";
  for (const { time, kind, actor, target } of replay.events) {
    const [x, isBySeat] = [xOf(time), actor < replay.minds.length];
    if (isBySeat && (kind === "shot" || kind === "strike")) symbol(pen, [x, (actor + 0.5) * row], 0, SHOT, "#fff");
    if (isBySeat && kind === "kill") {
      circle(pen, [x, (actor + 0.5) * row], 5, "#fff");
      circle(pen, [x, (actor + 0.5) * row], 3.5, INK);
    }
    if (target < replay.minds.length && (kind === "kill" || kind === "out_of_fuel")) {
      text(pen, "✕", [x + 5, (target + 0.5) * row + 5], INK);
    }
  }
}
