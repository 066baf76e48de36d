// One replay's map: a camera that pans and zooms, and a click that picks an agent.

import { begin, extent } from "sparrer/canvas";
import { element, iconButton, update } from "sparrer/dom";
import { keepKnownInView, paintKnown } from "sparrer/known";
import { keepInView, paintMap } from "sparrer/map";
import { paintPlots } from "sparrer/plots";
import { renderedPainter } from "sparrer/rendered";
import { frameAt, isPresent, placeAt, stepAt, valueAt } from "sparrer/replay";

/** @import {Pen, Point} from "sparrer/canvas" */
/** @import {Replay, Track} from "sparrer/replay" */
/** @import {Clock} from "sparrer/clock" */
/** @import {Sight} from "sparrer/known" */
/**
 * All that is needed to paint one picture.
 * @typedef {object} Scene
 * @property {Pen} pen
 * @property {number} width
 * @property {number} height
 * @property {number} scale Pixels for each unit of the world.
 * @property {(place: Point) => Point} onScreen
 * @property {(heading: number) => number} angleOf On the screen.
 * @property {(track: Track, frames: number) => Point[]} trail
 * @property {Replay} replay
 * @property {number} frame
 * @property {number} time
 * @property {number} seat
 */
/**
 * @typedef {object} Options
 * @property {ReturnType<typeof newCamera>} [camera] Maps that share one show the same place.
 * @property {() => Sight | undefined} [sight] What to show in place of the truth.
 * @property {boolean} [ownsWheel] Whether a plain wheel zooms, as it may where the page does not scroll.
 * @property {boolean} [leavesArrows] Whether the arrow keys are needed for something else.
 * @property {{inView: () => Point[], paint: (scene: Scene) => string}} [painter] What to show in place of the replay.
* @property {AbortSignal} [until]
 */

const PICK_RADIUS = 24;
const MARGIN = 16;
const MOST_ZOOM = 1000;
const LEAST_FOR_BOTH = 560;

/**
 * It follows the action until the user moves it.
 * @param {Replay[]} replays
 */
export const newCamera = (replays) => ({ x: 0, y: 0, scale: 1, fitted: 1, follows: true, replays });

/**
 * @param {HTMLElement} figure
 * @param {Replay} replay
 * @param {Clock} clock
 * @param {Options} options
 */
export function showStage(figure, replay, clock, { camera = newCamera([replay]), sight, ownsWheel, leavesArrows, painter, until } = {}) {
  const canvas = /** @type {HTMLCanvasElement} */ (figure.querySelector("canvas"));
  const status = /** @type {HTMLElement} */ (figure.querySelector(".status"));
  const downwards = replay.backdrop.axes.y_is_down ? 1 : -1;
  /** @param {number} heading */
  const angleOf = (heading) => Math.atan2(downwards * stepAt(replay.backdrop, heading)[1], stepAt(replay.backdrop, heading)[0]);
  /** @type {(place: Point) => Point} */
  let onScreen = (place) => place;
  new ResizeObserver(() => clock.redraw()).observe(canvas);

  /** @param {Sight} [seen] */
  const inView = (seen) =>
    seen ? keepKnownInView(replay, seen, frameAt(replay, clock.time), clock.time) : camera.replays.flatMap((shown) => keepInView(shown, frameAt(shown, clock.time)));

  const paintRendered = renderedPainter(() => clock.redraw());
  /** @param {Scene} scene Its own picture, if it has one, has the plots to its right while there is room. */
  const paintUndrawn = (scene) => {
    const [address, { pen, width }] = [valueAt(replay.images, scene.frame), scene];
    const hasPlots = width > LEAST_FOR_BOTH && replay.minds[scene.seat]?.detail?.plots.length;
    const left = address ? (hasPlots ? Math.round(0.45 * width) : width) : 0;
    if (address) paintRendered(scene, address, left);
    if (left === width) return "";
    pen.save();
    pen.translate(left, 0);
    const shown = paintPlots({ ...scene, width: width - left });
    pen.restore();
    return shown;
  };

  clock.watch(() => {
    if (canvas.clientWidth === 0) return;
    const { pen, width, height } = begin(canvas);
    const [frame, seen] = [frameAt(replay, clock.time), replay.is_drawn ? sight?.() : undefined];
    if (camera.follows) Object.assign(camera, fit(painter?.inView() ?? inView(seen), width, height));
    const { x, y, scale } = camera;
    onScreen = (place) => [width / 2 + (place[0] - x) * scale, height / 2 + (place[1] - y) * scale * downwards];
    /** @type {Scene["trail"]} */
    const trail = (track, frames) => {
      // From far off, a few points are as good as many.
      const step = Math.ceil(frames / (replay.minds.length > 50 ? 12 : 60));
      const points = [onScreen(placeAt(track, frame))];
      for (let past = Math.floor(frame / step) * step; past > frame - frames && past >= track.first; past -= step) {
        points.push(onScreen(placeAt(track, past)));
      }
      return points;
    };
    const scene = { pen, width, height, scale, onScreen, angleOf, trail, replay, frame, time: clock.time, seat: clock.seat };
    zooms.hidden = !replay.is_drawn;
    update(status, painter ? painter.paint(scene) : seen ? paintKnown(scene, seen) : replay.is_drawn ? paintMap(scene) : paintUndrawn(scene));
  }, until);

  /** @type {(right: number, down: number) => void} */
  const pan = (right, down) => {
    camera.x += right / camera.scale;
    camera.y += (down / camera.scale) * downwards;
    camera.follows = false;
    clock.redraw();
  };
  /** @type {(factor: number, right?: number, down?: number) => void} The place so far from the middle stays where it is. */
  const zoom = (factor, right = 0, down = 0) => {
    pan(right, down);
    camera.scale = Math.max(camera.fitted / 20, Math.min(camera.scale * factor, camera.fitted * MOST_ZOOM));
    pan(-right, -down);
  };
  const reset = () => {
    camera.follows = true;
    clock.redraw();
  };
  const buttons = [iconButton("plus", "Zoom in (+)", () => zoom(1.4)), iconButton("minus", "Zoom out (-)", () => zoom(1 / 1.4))];
  const zooms = element("div", "zoom", buttons, iconButton("fit", "Follow the action (0)", reset));
  canvas.after(zooms);

  let dragged = 0;
  canvas.addEventListener("pointerdown", () => (dragged = 0));
  canvas.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    dragged += Math.hypot(event.movementX, event.movementY);
    if (dragged > 3) pan(-event.movementX, -event.movementY);
  });
  canvas.addEventListener("dblclick", reset);
  canvas.addEventListener("wheel", (event) => {
    if (!ownsWheel && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const arrows = { ArrowLeft: () => pan(-40, 0), ArrowRight: () => pan(40, 0), ArrowUp: () => pan(0, -40), ArrowDown: () => pan(0, 40) };
    /** @type {Record<string, (() => void) | undefined>} */
    const moves = { ...(leavesArrows ? {} : arrows), "+": () => zoom(1.25), "=": () => zoom(1.25), "-": () => zoom(0.8), 0: reset };
    if (event.ctrlKey || event.metaKey || !moves[event.key]) return;
    event.preventDefault();
    moves[event.key]?.();
  });
  canvas.addEventListener("click", (event) => {
    if (dragged > 3 || sight?.()) return;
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
  if (places.length === 0) return {};
  const [[left, right], [low, high]] = [0, 1].map((axis) => extent(places.map((place) => place[axis])));
  const scale = Math.min(Math.max(1, width - 2 * MARGIN) / (right - left), Math.max(1, height - 2 * MARGIN) / (high - low));
  return { x: (left + right) / 2, y: (low + high) / 2, scale, fitted: scale };
}
