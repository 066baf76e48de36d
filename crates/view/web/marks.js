// Paints what lies under the entities: the ground with its scale, and points, lines, polygons and sectors.

import { circle, line, roundStep, symbol, text } from "sparrer/canvas";
import { DIM, outlinesOf, sideColour } from "sparrer/glyphs";
import { isPresent, lastWhere, nameOf } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */
/** @import {Mark, Replay} from "sparrer/replay" */
/** @import {Scene} from "sparrer/stage" */

/** The scale and the grid's squares are at least so many pixels long. */
const LEAST_STEP = 70;

/** @param {Scene} scene */
export function paintGround({ pen, width, height, scale, onScreen, replay: { backdrop } }, showsBoard = true) {
  const [{ corner: [left, low] = [0, 0], length_units: units, axes }, board] = [backdrop, showsBoard && backdrop.board];
  const rough = LEAST_STEP / scale;
  const [unit, size] = units.find((unit) => rough > unit[1] / 2) ?? units.at(-1) ?? ["", 1];
  const count = roundStep(rough / size);
  const step = count * size * scale;
  pen.fillStyle = board ? "#13211c" : "#0e1722";
  pen.fillRect(0, 0, width, height);
  const [x0, y0] = onScreen([left, low]);
  if (board) {
    const [x1, y1] = onScreen([left + board[0], low + board[1]]);
    pen.fillStyle = "#244234";
    pen.fillRect(x0, y0, x1 - x0, y1 - y0);
  } else if (step > 1) {
    for (let x = x0 % step; x < width; x += step) line(pen, [[x, 0], [x, height]], "#1a2737");
    for (let y = y0 % step; y < height; y += step) line(pen, [[0, y], [width, y]], "#1a2737");
  }
  line(pen, [[12, height - 12], [12 + step, height - 12]], DIM, 2);
  text(pen, `${Number(count.toPrecision(1))} ${unit}`, [12, height - 18], DIM);
  if (axes.headings[0][1] === 1 && !axes.y_is_down) text(pen, "N ↑", [width - 10, height - 10], DIM, "right");
}

/** @type {(scene: Scene, at: Point, sector: {radius: number, heading: number, half_angle: number}, colour: string, isFaint?: boolean) => void} */
export function paintSector({ pen, scale, angleOf }, [x, y], { radius, heading, half_angle: half }, colour, isFaint = false) {
  pen.beginPath();
  if (half < Math.PI) pen.moveTo(x, y);
  pen.arc(x, y, Math.abs(radius) * scale, angleOf(heading) - half, angleOf(heading) + half);
  pen.closePath();
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [`${colour}14`, `${colour}${isFaint ? "1c" : "77"}`, 1];
  if (!isFaint) pen.fill();
  pen.stroke();
}

/** @param {Mark} mark All the places that it reaches. */
export function reachOf({ x, y, outline }) {
  const radius = outline?.sector?.radius ?? 0;
  return /** @type {Point[]} */ (outline?.line ?? outline?.polygon ?? [[x - radius, y - radius], [x + radius, y + radius]]);
}

/**
 * Those of a moment. While the next frame has the same ones, they move towards those as entities do.
 * @type {(replay: Replay, frame: number) => Mark[]}
 */
function marksAt({ marks }, frame) {
  const index = lastWhere(marks.length, (index) => marks[index][0] <= frame);
  const [[, now = []] = [], [nextFrame, next = []] = []] = [marks[index], marks[index + 1]];
  const hasIds = now.some((mark) => mark.id !== undefined);
  if (nextFrame !== Math.ceil(frame) || (!hasIds && next.length !== now.length)) return now;
  const byId = new Map(next.filter((mark) => mark.id !== undefined).map((mark) => [mark.id, mark]));
  /** @type {(from: any, to: any) => any} */
  const between = (from, to) => {
    if (Array.isArray(from)) return from.map((part, index) => between(part, to?.[index]));
    return typeof to === "number" ? from + (to - from) * (frame % 1) : from;
  };
  return now.map((mark, index) => {
    const [{ outline }, later] = [mark, hasIds ? byId.get(mark.id) : next[index]];
    if (!later) return mark;
    const moved = { ...outline, line: between(outline?.line, later.outline?.line), polygon: between(outline?.polygon, later.outline?.polygon) };
    return { ...mark, x: between(mark.x, later.x), y: between(mark.y, later.y), outline: outline && moved };
  });
}

/** @param {Scene} scene It is what everybody knows. */
export const paintScenery = (scene) => paintEach(scene, scene.replay.scenery ?? [], true);

/** @type {(scene: Scene, hasRoom: boolean) => void} */
export function paintMarks(scene, hasRoom) {
  paintScenery(scene);
  paintEach(scene, [...(scene.replay.backdrop.marks ?? []), ...marksAt(scene.replay, scene.frame)], hasRoom);
}

/**
 * @param {Scene} scene
 * @param {Mark[]} marks
 * @param {boolean} hasRoom Whether points are shown.
 */
function paintEach(scene, marks, hasRoom) {
  const { pen, replay, frame, onScreen } = scene;
  for (const { label = "", side, x, y, outline, ring, colour: own, is_solid: isSolid } of marks) {
    const [at, colour] = [onScreen([x, y]), own ?? (side === undefined ? "#c5d0dc" : sideColour(replay.backdrop, side))];
    const [owner, corners] = [ring && replay.byId.get(ring[0]), outline?.line ?? outline?.polygon];
    if (ring) {
      if (!owner || !isPresent(owner, frame)) continue;
      paintSector(scene, at, { radius: ring[1], heading: 0, half_angle: Math.PI }, colour);
      text(pen, nameOf(replay, owner.id), [at[0], at[1] + 19], colour, "center");
    } else if (outline) {
      if (outline.sector) paintSector(scene, at, outline.sector, colour);
      if (corners) line(pen, [...corners, ...(outline.polygon ?? []).slice(0, 1)].map(onScreen), isSolid ? colour : `${colour}${own && outline.polygon ? "22" : "99"}`, isSolid && outline.polygon ? 0.6 : 1.5);
      pen.fillStyle = isSolid ? colour : `${colour}${own ? "14" : "22"}`;
      if (outline.polygon || (isSolid && outline.sector)) pen.fill();
      if (label) text(pen, label, [at[0], at[1] + (outline.line ? -6 : 4)], `${colour}bb`, "center");
    } else if (hasRoom) {
      symbol(pen, at, 0, outlinesOf(side).point, `${colour}88`);
      text(pen, label, [at[0], at[1] + 15], `${colour}88`, "center");
    }
  }
}

/** @type {(pen: import("sparrer/canvas").Pen, words: string, at: Point, colour: string) => void} Text that can be read over trails. */
export function tag(pen, words, [x, y], colour) {
  pen.fillStyle = "#0e1722bb";
  pen.fillRect(x - 2, y - 10, pen.measureText(words).width + 4, 13);
  text(pen, words, [x, y], colour);
}

/** @type {(scene: Scene, at: Point) => void} */
export const paintChosen = ({ pen }, at) => circle(pen, at, 15, "#ffffffbb", 1.2);
