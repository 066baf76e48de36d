// One replay's map: a camera that pans and zooms, and a click that picks an agent.

import { begin } from "sparrer/canvas";
import { frameAt, isPresent, placeAt } from "sparrer/replay";

/** @import {Pen, Point} from "sparrer/canvas" */
/** @import {Replay, Track} from "sparrer/replay" */
/** @import {Clock} from "sparrer/clock" */
/**
 * All that a world's painter needs for one picture.
 * @typedef {object} Scene
 * @property {Pen} pen
 * @property {number} width
 * @property {number} height
 * @property {number} scale Pixels for each unit of the world.
 * @property {(place: Point) => Point} onScreen
 * @property {(track: Track, frames: number) => Point[]} trail
 * @property {Replay} replay
 * @property {number} frame
 * @property {number} time
 * @property {number} seat
 */
/**
 * @typedef {object} Painter
 * @property {1 | -1} down The sign of a step down the screen, in the world's y.
 * @property {(replay: Replay, frame: number) => Point[]} keepInView
 * @property {(scene: Scene) => string} paint Returns a line on how things stand.
 */

const PICK_RADIUS = 24;
const MARGIN = 16;

/**
 * @param {HTMLElement} figure
 * @param {Replay} replay
 * @param {Painter} painter
 * @param {Clock} clock
 */
export function showStage(figure, replay, painter, clock) {
  const canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
  const status = /** @type {HTMLElement} */ (figure.querySelector(".status"));
  canvas.title = "Drag or use the arrow keys to pan. Ctrl and the wheel, or + and -, zoom. Double-click or 0 resets.";
  /** It follows the action until the user moves it. */
  const camera = { x: 0, y: 0, scale: 1, follows: true };
  /** @type {(place: Point) => Point} */
  let onScreen = (place) => place;

  clock.watch(() => {
    const { pen, width, height } = begin(canvas);
    const frame = frameAt(replay, clock.time);
    if (camera.follows) Object.assign(camera, fit(painter.keepInView(replay, frame), width, height));
    const { x, y, scale } = camera;
    onScreen = (place) => [width / 2 + (place[0] - x) * scale, height / 2 + (place[1] - y) * scale * painter.down];
    /** @type {Scene["trail"]} */
    const trail = (track, frames) => {
      const step = Math.ceil(frames / 60);
      const points = [onScreen(placeAt(track, frame))];
      for (let past = Math.floor(frame / step) * step; past > frame - frames && past >= track.first; past -= step) {
        points.push(onScreen(placeAt(track, past)));
      }
      return points;
    };
    const { time, seat } = clock;
    status.textContent = painter.paint({ pen, width, height, scale, onScreen, trail, replay, frame, time, seat });
  });

  /** @type {(right: number, down: number, zoom: number) => void} */
  const move = (right, down, zoom) => {
    camera.x += right / camera.scale;
    camera.y += (down / camera.scale) * painter.down;
    camera.scale *= zoom;
    camera.follows = false;
    clock.redraw();
  };
  const reset = () => {
    camera.follows = true;
    clock.redraw();
  };
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons === 1 && (event.movementX || event.movementY)) move(-event.movementX, -event.movementY, 1);
  });
  canvas.addEventListener("dblclick", reset);
  canvas.addEventListener("wheel", (event) => {
    // A plain wheel scrolls the page, as the reader expects.
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    move(0, 0, event.deltaY < 0 ? 1.15 : 1 / 1.15);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    /** @type {Record<string, [number, number, number]>} */
    const moves = {
      ArrowLeft: [-40, 0, 1], ArrowRight: [40, 0, 1], ArrowUp: [0, -40, 1], ArrowDown: [0, 40, 1],
      "+": [0, 0, 1.25], "=": [0, 0, 1.25], "-": [0, 0, 0.8],
    };
    if (event.key === "0") reset();
    if (event.ctrlKey || event.metaKey || !(event.key in moves)) return;
    event.preventDefault();
    move(...moves[event.key]);
  });
  canvas.addEventListener("click", (event) => {
    const frame = frameAt(replay, clock.time);
    const agents = replay.tracks.filter((track) => track.id < replay.minds.length && isPresent(track, frame));
    const distances = agents.map((track) => {
      const [x, y] = onScreen(placeAt(track, frame));
      return Math.hypot(x - event.offsetX, y - event.offsetY);
    });
    const nearest = distances.reduce((a, b) => Math.min(a, b), PICK_RADIUS);
    clock.goTo(clock.time, agents[distances.indexOf(nearest)]?.id);
  });
}

/**
 * @param {Point[]} places
 * @param {number} width
 * @param {number} height
 */
function fit(places, width, height) {
  const [[left, right], [low, high]] = [0, 1].map((axis) =>
    places.reduce(([min, max], place) => [Math.min(min, place[axis]), Math.max(max, place[axis])], [Infinity, -Infinity]),
  );
  const scale = Math.min((width - 2 * MARGIN) / (right - left), (height - 2 * MARGIN) / (high - low));
  return { x: (left + right) / 2, y: (low + high) / 2, scale };
}
