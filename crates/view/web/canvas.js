// Colours, and the few drawing steps that every canvas shares.

/** @import {Replay} from "sparrer/replay" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {[number, number]} Point */

// The first list is `COLOURS` in `src/plot.rs`. The second has the same hues, for a dark page.
const ON_LIGHT = [
  "#0b72b9", "#e0711a", "#169b6b", "#c94f9b", "#7a5bd6", "#b79a00", "#d23c3c",
  "#35b3d6", "#8a5a3c", "#6a7b8c", "#7fb53a", "#23356b", "#f09a8a", "#0c5c55", "#8c1d4a",
];
const ON_DARK = [
  "#3d8fd6", "#e58a3c", "#2fb584", "#d670b0", "#967fe8", "#c9b03a", "#e35d5d",
  "#4fc3e3", "#b5825f", "#8496a8", "#94c754", "#6478d0", "#f0a596", "#2f9188", "#bd4f7c",
];
const isDark = getComputedStyle(document.documentElement).colorScheme === "dark";
export const COLOURS = isDark ? ON_DARK : ON_LIGHT;
export const [INK, SOFT, GRID] = isDark ? ["#e6edf5", "#93a3b6", "#232f3f"] : ["#1b2430", "#5d6b7b", "#e1e6ec"];

/**
 * @param {Replay} replay
 * @param {string} goal
 */
export function goalColour(replay, goal) {
  return COLOURS[Math.max(0, replay.goals.indexOf(goal)) % COLOURS.length];
}

/**
 * Clears a canvas, and sizes it to its box so that one unit is one CSS pixel.
 * @param {HTMLCanvasElement} canvas
 */
export function begin(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const [across, down] = [width, height].map((size) => Math.max(1, Math.round(size * devicePixelRatio)));
  if (canvas.width !== across || canvas.height !== down) {
    [canvas.width, canvas.height] = [across, down];
  }
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = "11px system-ui, sans-serif";
  pen.lineJoin = "round";
  return { pen, width, height };
}

/**
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {string} colour
 */
export function line(pen, points, colour, width = 1) {
  lines(pen, [points], colour, width);
}

/**
 * Many lines in one stroke, which is much faster than a stroke for each.
 * @param {Pen} pen
 * @param {Point[][]} paths
 * @param {string} colour
 */
export function lines(pen, paths, colour, width = 1) {
  pen.beginPath();
  paths.forEach((points) => points.forEach(([x, y], index) => (index ? pen.lineTo(x, y) : pen.moveTo(x, y))));
  [pen.strokeStyle, pen.lineWidth] = [colour, width];
  pen.stroke();
}

/**
 * Fills a circle; or outlines it, if a width is given.
 * @param {Pen} pen
 * @param {Point} centre
 * @param {number} radius
 * @param {string} colour
 */
export function circle(pen, [x, y], radius, colour, width = 0) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colour, colour, width || 1];
  if (width) pen.stroke();
  else pen.fill();
}

/**
 * Fills an outline that points along +x, turned by an angle.
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} angle
 * @param {Path2D} outline
 * @param {string} colour
 */
export function symbol(pen, [x, y], angle, outline, colour, size = 1) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(size, size);
  pen.fillStyle = colour;
  pen.fill(outline);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {string} words
 * @param {Point} at
 * @param {string} colour
 * @param {CanvasTextAlign} align
 */
export function text(pen, words, [x, y], colour, align = "left") {
  [pen.fillStyle, pen.textAlign] = [colour, align];
  pen.fillText(words, x, y);
}

/**
 * The least round step that is at least this large.
 * @param {number} rough
 */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}
