// Colours, and the few drawing steps that every canvas shares.

/** @import {Replay} from "sparrer/replay" */
/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {[number, number]} Point */

// After the first three, each is the colour furthest in OKLab from all before it, among those that show on the page.
// The first list is `COLOURS` in `src/plot.rs`.
const ON_LIGHT = [
  "#0b72b9", "#e0711a", "#169b6b", "#780014", "#d782ff", "#005000", "#46cdff", "#4b0096",
  "#afcd00", "#af2d96", "#825f50", "#e1afaf", "#0f4669", "#f55a96", "#918caf", "#8c5fe6",
  "#be0f2d", "#00d2a0", "#0a9bff", "#a5a564", "#6e376e", "#ffa500", "#056e5f", "#0041b9",
];
const ON_DARK = [
  "#3d8fd6", "#e58a3c", "#2fb584", "#a50064", "#f587ff", "#5f5f05", "#d2e60a", "#a5e1ff",
  "#5a3cbe", "#e6508c", "#b94b0a", "#aa5fe1", "#056482", "#ffc896", "#00fab9", "#b4a0be",
  "#8c6987", "#009100", "#afb400", "#918737", "#00c3eb", "#ffbef5", "#0f8c82", "#ff8ca0",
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

/** @param {string} colour Gives the one in which to write on it. */
export function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 125 ? "#0b1118" : "#ffffff";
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
  // Not `pen.reset()`, which Safari 16 lacks. These take back all that was set since the last picture began.
  pen.restore();
  pen.save();
  pen.clearRect(0, 0, across, down);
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
export function text(pen, words, [x, y], colour, align = "left", room = 1e6) {
  [pen.fillStyle, pen.textAlign] = [colour, align];
  pen.fillText(words, x, y, room);
}

/**
 * The least round step that is at least this large.
 * @param {number} rough
 */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
}

/** @param {number[]} values Gives the least and the greatest. */
export const extent = (values) => values.reduce(([min, max], value) => [Math.min(min, value), Math.max(max, value)], [Infinity, -Infinity]);
