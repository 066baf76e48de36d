// Paints only what one agent knows, from its sensors. Nothing here reads the world's truth.
// A sensed thing has a place if it has `x` and `y`, `dx` and `dy`, or `bearing` and `range`. It moves along its `course`, or else its `heading`. The backdrop's looks say what shape it is.

import { circle, extent, line, roundStep, text } from "sparrer/canvas";
import { DIM, lookOf, paintGlyph, sideColour } from "sparrer/glyphs";
import { aroundBoard, keepInView, padded } from "sparrer/map";
import { paintChosen, paintGround, paintScenery, paintSector, tag } from "sparrer/marks";
import { nameOf, stepAt } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */
/** @import {Backdrop, Replay} from "sparrer/replay" */
/** @import {Scene} from "sparrer/stage" */
/** @typedef {Record<string, number>} Thing Its fields, in base units. One that is not known is null. */
/** @typedef {{time: number, things: Record<string, Thing>, lists: Record<string, Thing[]>}} Known */
/**
 * @typedef {object} Sight
 * @property {Known | null} known It is null if the agent is gone.
 * @property {number} side
 * @property {string} [shape] Its own.
 * @property {number | null} [target] The contact that a player has chosen.
 */

const UNKNOWN = "#f3e08a";
/** The gravest first. */
const ALARM_COLOURS = ["#ffe066", "#ffb347"];

/** @type {(backdrop: Backdrop, length: number) => string} */
export function lengthText({ length_units: [[unit, size] = ["", 1]] }, length) {
  return `${length / size < 1 ? Number((length / size).toPrecision(2)) : Math.round(length / size)} ${unit}`.trim();
}

/** @type {(backdrop: Backdrop, from: Point, heading: number, length: number) => Point} */
const ahead = (backdrop, from, heading, length) => /** @type {Point} */ (stepAt(backdrop, heading).map((part, axis) => from[axis] + length * part));

/**
 * Where a thing is if it has gone straight on since it was sensed, which smooths the picture between updates.
 * @type {(backdrop: Backdrop, thing: Thing, known: Known, time: number) => Point | undefined}
 */
function reckon(backdrop, { x, y, dx, dy, bearing, range, heading, course, speed }, known, time) {
  const { x: ownX = 0, y: ownY = 0 } = known.things.self ?? {};
  if (typeof x === "number" && typeof y === "number") {
    return ahead(backdrop, [x, y], course ?? heading ?? 0, (speed ?? 0) * Math.max(0, Math.min(time - known.time, (backdrop.pace ?? 0) / 10)));
  }
  if (typeof dx === "number" && typeof dy === "number") return [ownX + dx, ownY + dy];
  return typeof bearing === "number" && typeof range === "number" ? ahead(backdrop, [ownX, ownY], bearing, range) : undefined;
}

/** @type {(known: Known | null) => boolean} One that does not sense its own place is drawn in the middle, on no board. */
const isAdrift = (known) => known !== null && typeof known.things.self?.x !== "number";

/** @type {(replay: Replay, sight: Sight, frame: number, time: number) => Point[]} One that has a radar and no board sees as far as that. */
export function keepKnownInView(replay, { known }, frame, time) {
  const { backdrop } = replay;
  if (known && isAdrift(known)) {
    const places = [Object.values(known.things), ...Object.values(known.lists)].flat().map((thing) => reckon(backdrop, thing, known, time) ?? [0, 0]);
    return padded([[0, 0]], backdrop.radar?.range ?? roundStep(extent([0, ...places.flat().map(Math.abs)])[1] * 1.1 || 1));
  }
  const own = known && reckon(backdrop, known.things.self, known, time);
  if (backdrop.board) return [...aroundBoard(replay), ...(own ? [own] : [])];
  return backdrop.radar ? padded(own ? [own] : [], backdrop.radar.range) : keepInView(replay, frame);
}

/** @param {Backdrop["looks"][number]} look */
const marksContacts = (look) => look.glyph !== "site" && !look.is_plain;

/**
 * The items of its lists, each with its look, its side and its label. One that is no seat's is taken to be the other side's.
 * One that is not identified has neither a side nor a name.
 */
export const listed = (/** @type {Replay} */ replay, /** @type {Known} */ known, /** @type {number} */ side) =>
  Object.entries(known.lists).flatMap(([name, items]) => items.map((thing) => {
    const { backdrop: { looks, cockpit: { identities = [] } }, minds } = replay;
    const [look, rank] = [looks.find((look) => look.sensed_as.includes(name)), identities.findIndex(([list]) => list === name)];
    const [identity, isUnknown] = [identities[rank]?.[1], rank === 0];
    const itsSide = identity ? (identity === "friendly" ? side : null) : ((look && minds[thing.id]?.side) ?? Number(side === 0));
    const label = isUnknown ? identity : [nameOf(replay, thing.id), identity].filter(Boolean).join(", ");
    return { name, thing, look, side: itsSide, label, isUnknown, isContact: look !== undefined && marksContacts(look) && (itsSide !== side || rank >= 0) };
  }));

/** @type {(scene: Scene, sight: Sight) => string} */
export function paintKnown(scene, { known, side, shape = "", target }) {
  const { pen, onScreen, scale, replay, time } = scene;
  const { backdrop } = replay;
  paintGround(scene, !isAdrift(known));
  if (!isAdrift(known)) paintScenery(scene);
  if (!known) return "nothing is sensed";
  const { self = {}, ...others } = known.things;
  const [items, ownLook] = [listed(replay, known, side), lookOf(backdrop, shape, "heading" in self)];
  const [own, ownColour] = [onScreen(reckon(backdrop, self, known, time) ?? [0, 0]), ownLook.colour ?? sideColour(backdrop, side)];
  if (others.sight?.cone) paintSector(scene, own, { radius: others.sight.range, half_angle: others.sight.cone, heading: self.heading }, ownColour);
  if (backdrop.radar) {
    paintSector(scene, own, { ...backdrop.radar, radius: backdrop.radar.range, heading: self.heading }, ownColour);
    for (const range of [backdrop.radar.range / 3, backdrop.radar.range / 1.5]) {
      circle(pen, own, range * scale, "#26374b", 1);
      text(pen, lengthText(backdrop, range), [own[0], own[1] - range * scale - 4], "#5f7389", "center");
    }
  }

  for (const [name, thing] of Object.entries(others)) {
    const [place, look] = [reckon(backdrop, thing, known, time), backdrop.looks.find((look) => look.sensed_as.includes(name))];
    if (!place || ("x" in thing && items.some((item) => item.thing.x === thing.x && item.thing.y === thing.y))) continue;
    const [at, colour] = [onScreen(place), look?.colour ?? (look ? DIM : `${DIM}99`)];
    if (look) line(pen, [own, at], `${colour}33`);
    if (look && thing.spread) circle(pen, at, thing.spread * scale, `${colour}22`);
    if (thing.speed) line(pen, [at, onScreen(ahead(backdrop, place, thing.course ?? thing.heading, (thing.speed * (backdrop.pace ?? 0)) / 5))], colour, 1.5);
    paintGlyph(scene, look && (look.is_plain || "heading" in thing) ? look : { ...ownLook, glyph: "ring", radius: null }, null, at, thing.heading, colour, look ? 1 : 0.6);
    text(pen, name, [at[0], at[1] + (look?.glyph === "ring" ? -10 : 17)], colour, "center");
  }

  /** @type {Point[]} */
  const labels = [];
  const placed = items.flatMap((item) => {
    const place = reckon(backdrop, item.thing, known, time);
    return place ? [{ ...item, at: onScreen(place) }] : [];
  });
  for (const { name, thing, look, side: itsSide, label, isUnknown, isContact, at: [x, y] } of placed.sort((one, other) => one.at[1] - other.at[1])) {
    const colour = isUnknown ? UNKNOWN : look ? (look.colour ?? sideColour(backdrop, itsSide)) : DIM;
    if (thing.ring) circle(pen, [x, y], thing.ring * scale, `${colour}88`, 1);
    if (thing.locked) line(pen, [own, [x, y]], `${ownColour}aa`);
    // A contact fades as it ages.
    pen.globalAlpha = look && itsSide === side ? 0.6 : Math.max(0.35, 1 - (thing.age ?? 0) / (2.5 * (backdrop.pace ?? 1)));
    paintGlyph(scene, look ?? lookOf(backdrop, "", "heading" in thing), itsSide, [x, y], thing.heading ?? 0, colour);
    pen.globalAlpha = 1;
    if (!look) text(pen, name, [x, y + 17], colour, "center");
    if (!isContact) continue;
    // On the side that is away from the agent, and below any label that is there already.
    const way = x < own[0] ? -1 : 1;
    const row = labels.filter((label) => Math.abs(label[0] - x) < 90).reduce((row, label) => Math.max(row, label[1] + 13), y + 4);
    labels.push([x, row]);
    const words = [label, thing.range && lengthText(backdrop, thing.range), thing.locked && "locked"].filter(Boolean).join(" · ");
    tag(pen, words, [x + 19 * way - (way < 0 ? pen.measureText(words).width : 0), row], colour);
    if (thing.id === target) line(pen, [[x - 14, y - 14], [x + 14, y - 14], [x + 14, y + 14], [x - 14, y + 14], [x - 14, y - 14]], "#fff", 1.5);
  }

  backdrop.cockpit.alarms.forEach(([name, word], rank, { length }) => {
    if (!others[name]?.known) return;
    const [ring, angle, colour] = [length - 1 - rank, scene.angleOf(others[name].bearing), ALARM_COLOURS[rank] ?? DIM];
    pen.beginPath();
    pen.arc(...own, 22 + 7 * ring, angle - 0.4, angle + 0.4);
    [pen.strokeStyle, pen.lineWidth] = [colour, 2 + ring];
    pen.stroke();
    text(pen, `◠ ${isGrave(rank) ? word.toUpperCase() : word}`, [scene.width - 10, scene.height - 30 - 15 * ring], colour, "right");
  });
  paintGlyph(scene, ownLook, side, own, self.heading ?? 0, ownColour);
  paintChosen(scene, own);
  const contacts = items.filter((item) => item.isContact).length;
  return hasContacts(backdrop, known) ? `${contacts} contact${contacts === 1 ? "" : "s"}` : "what its sensors tell";
}

/** @param {number} rank Of an alarm. */
export const isGrave = (rank) => rank < ALARM_COLOURS.length;

/** @type {(backdrop: Backdrop, known: Known) => boolean} Whether it has a list in which there could be any. */
export const hasContacts = ({ looks }, { lists }) => looks.filter(marksContacts).some((look) => look.sensed_as.some((name) => name in lists));
