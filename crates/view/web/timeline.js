// Charts along the episode's time: the frame that they share, and the timeline of goals and shots.

import { GRID, INK, SOFT, begin, circle, goalColour, inkOn, line, roundStep, symbol, text } from "sparrer/canvas";
import { element } from "sparrer/dom";
import { LOSSES, WEAPON_EVENTS, timeText } from "sparrer/replay";

/** @import {Pen} from "sparrer/canvas" */
/** @import {Clock} from "sparrer/clock" */
/** @import {Replay} from "sparrer/replay" */
/** @typedef {{pen: Pen, width: number, height: number, xOf: (time: number) => number}} Chart */

/**
 * @typedef {object} Extras
 * @property {() => number[]} [flags] Times to mark along the axis.
 * @property {AbortSignal} [until]
 */

export const LEFT = 72;
const RIGHT = 22;
const AXIS = 20;
/** With more than this for each who fires, shots are shown at least so many pixels apart. */
const [MANY_SHOTS, SHOTS_APART] = [8, 36];
const MOST_HEIGHT = 4000;
const FLAG = new Path2D("M0 -5L5 0L0 5L-5 0Z");
const SHOT = new Path2D("M0 -5L5 4H-5Z");

/**
 * Shows a chart with a cursor that follows the clock, and moves the clock on a click or a drag.
 * The chart itself is painted again only when its size, its replay or the chosen agent changes.
 * @param {HTMLCanvasElement} canvas
 * @param {Replay} replay
 * @param {Clock} clock
 * @param {(chart: Chart) => void} paint
 * @param {Extras & {seatAt?: (y: number) => number}} extras
 */
export function showChart(canvas, replay, clock, paint, { seatAt, flags, until }) {
  const cursor = element("i", "cursor");
  const holder = element("div", "chart");
  canvas.replaceWith(holder);
  holder.append(canvas, cursor);
  let [width, height, painted] = [0, 0, ""];
  new ResizeObserver(() => {
    [width, height] = [canvas.clientWidth, canvas.clientHeight];
    clock.redraw();
  }).observe(canvas);
  const perTime = () => (width - LEFT - RIGHT) / (clock.duration || 1);
  /** @param {number} time */
  const xOf = (time) => LEFT + time * perTime();
  clock.watch(() => {
    const state = [width, height, clock.seat, clock.duration, replay.version].join();
    if (width > 0 && painted !== state) {
      painted = state;
      const chart = { ...begin(canvas), height: height - AXIS, xOf };
      // The axis is on top, where it stays in sight longest if the rows scroll.
      chart.pen.translate(0, AXIS);
      paintTimeAxis(chart, replay, clock.duration);
      paint(chart);
      flags?.().forEach((time) => symbol(chart.pen, [xOf(time), -3], 0, FLAG, "#ffc857"));
    }
    cursor.style.transform = `translateX(${xOf(clock.time)}px)`;
  }, until);
  /** @param {PointerEvent} event */
  const point = (event) => event.buttons === 1 && clock.goTo((event.offsetX - LEFT) / perTime(), seatAt?.(event.offsetY - AXIS));
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointermove", point);
}

/**
 * @param {Chart} chart
 * @param {Replay} replay
 * @param {number} duration
 */
function paintTimeAxis({ pen, width, height, xOf }, replay, duration) {
  const inSeconds = replay.backdrop.time_unit === "s";
  const [unit, least] = [inSeconds && duration >= 180 ? 60 : 1, inSeconds ? 1 : Math.min(1, replay.times[1] || 1)];
  const step = unit * roundStep(Math.max(least, (duration / unit / width) * 70));
  for (let time = 0; time <= duration; time += step) {
    line(pen, [[xOf(time), -3], [xOf(time), height]], GRID);
    text(pen, timeText(replay, time), [xOf(time), -8], SOFT, "center");
  }
}

/** @param {Replay} replay */
export function goalLegend(replay, goals = replay.goals) {
  return goals.map((goal) => element("li", "", element("i", { style: `background: ${goalColour(replay, goal)}` }), goal));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Replay} replay
 * @param {Clock} clock
 * @param {number} rowHeight
 * @param {Extras} extras
 */
export function showTimeline(canvas, replay, clock, rowHeight, extras = {}) {
  const row = Math.min(rowHeight, MOST_HEIGHT / replay.minds.length);
  canvas.style.height = `${row * replay.minds.length + AXIS}px`;
  /** @param {Chart} chart */
  const paint = (chart) => {
    replay.minds.forEach((mind, seat) => {
      chart.pen.font = `${seat === clock.seat ? "bold " : ""}11px system-ui, sans-serif`;
      if (seat % Math.ceil(12 / row) === 0) text(chart.pen, mind.name, [LEFT - 8, (seat + 0.5) * row + 4], seat === clock.seat ? INK : SOFT, "right", LEFT - 10);
      chart.pen.font = `${Math.min(11, 0.7 * row)}px system-ui, sans-serif`;
      mind.running.forEach(([frame, running], index) => {
        if (!running) return;
        const name = running.phase ?? running.goal;
        const [from, to] = [replay.times[frame] ?? replay.duration, replay.times[mind.running[index + 1]?.[0]] ?? replay.duration].map(chart.xOf);
        const colour = (chart.pen.fillStyle = goalColour(replay, name));
        chart.pen.fillRect(from, (seat + 0.12) * row, Math.max(1, to - from), 0.76 * row);
        const hasRoom = row >= 12 && to - from > 24 && chart.pen.measureText(name).width + 16 < to - from;
        if (hasRoom) text(chart.pen, name, [(from + to) / 2, (seat + 0.5) * row + 3], inkOn(colour), "center");
      });
    });
    if (row >= 12) paintEvents(chart, replay, row);
  };
  showChart(canvas, replay, clock, paint, { ...extras, seatAt: (y) => (y < 0 ? clock.seat : Math.max(0, Math.min(Math.floor(y / row), replay.minds.length - 1))) });
}

/**
 * @param {Chart} chart
 * @param {Replay} replay
 * @param {number} row
 */
function paintEvents({ pen, xOf }, replay, row) {
  pen.font = "bold 15px system-ui, sans-serif";
  /** @type {Map<number, number>} Where each seat's last shot is shown. A run of fire must not hide its goals. */
  const lastShots = new Map();
  const shooters = replay.events.filter(([, { kind }]) => kind === "shot").map(([, { actor }]) => actor);
  const isRapid = shooters.length > MANY_SHOTS * new Set(shooters).size;
  for (const [, { time, kind, actor, target }] of replay.events) {
    const [x, isBySeat] = [xOf(time), actor < replay.minds.length];
    if (kind === "shot" && isRapid && x - (lastShots.get(actor) ?? -Infinity) < SHOTS_APART) continue;
    if (kind === "shot") lastShots.set(actor, x);
    const sign = kind === "shot" || kind === "strike" ? SHOT : !LOSSES.includes(kind) && !WEAPON_EVENTS.includes(kind) && FLAG;
    if (isBySeat && sign) {
      symbol(pen, [x, (actor + 0.5) * row], 0, sign, "#1b2430", 1.3);
      symbol(pen, [x, (actor + 0.5) * row], 0, sign, "#fff", 0.9);
    }
    if (isBySeat && kind === "kill") {
      circle(pen, [x, (actor + 0.5) * row], 5, "#fff");
      circle(pen, [x, (actor + 0.5) * row], 3.5, "#1b2430");
    }
    if (target < replay.minds.length && LOSSES.includes(kind)) {
      text(pen, "✕", [x + 5, (target + 0.5) * row + 5], INK);
    }
  }
}
