// Paints only what one agent knows, from its sensors. Nothing here reads the world's truth.

import { NM, paintCone, paintGrid, sideOf, tag } from "sparrer/air";
import { circle, line, symbol, text } from "sparrer/canvas";
import { SHEEP_COLOUR, WOLF, WOLF_COLOUR, aroundBoard, paintBoard } from "sparrer/hunt";
import { nameOf } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */
/** @import {Scene} from "sparrer/stage" */
/** @typedef {Record<string, number>} Thing Its fields, in base units. One that is not known is null. */
/** @typedef {{time: number, things: Record<string, Thing>, lists: Record<string, Thing[]>}} Known */
/**
 * @typedef {object} Sight
 * @property {Known | null} known It is null if the agent is gone.
 * @property {number} side
 * @property {number | null} [target] The contact that a player has chosen.
 */

const DIM = "#8fa1b5";
/** @type {[string, string, string][]} */
const WARNINGS = [["paint", "◠ scanned", "#8fa1b5"], ["spike", "◠ LOCKED", "#ffb347"], ["threat", "◠ MISSILE", "#ffe066"]];

/**
 * Where a thing is if it has flown straight on since it was sensed, which smooths the picture between updates.
 * @type {(thing: Thing, known: Known, time: number) => Point}
 */
function reckon({ x, y, heading = 0, speed = 0 }, known, time) {
  const flown = speed * Math.max(0, Math.min(time - known.time, 1));
  return [x + flown * Math.sin(heading), y + flown * Math.cos(heading)];
}

/**
 * A pilot's picture is centred on its own aircraft, and is as wide as its radar sees.
 * @type {(replay: Scene["replay"], sight: Sight, time: number) => Point[]}
 */
export function keepKnownInView(replay, { known }, time) {
  const self = known?.things.self;
  if (replay.backdrop.board) return aroundBoard(replay, self ? [[self.x, self.y]] : []);
  if (!self) return [];
  const [[x, y], range] = [reckon(self, known, time), replay.backdrop.radar?.range ?? 60 * NM];
  return [[x - range, y - range], [x + range, y + range]];
}

/** @type {(scene: Scene, sight: Sight) => string} */
export function paintKnown(scene, sight) {
  const isHunt = Boolean(scene.replay.backdrop.board);
  (isHunt ? paintBoard : paintGrid)(scene);
  if (!sight.known?.things.self) return "nothing is sensed";
  return isHunt ? paintHunter(scene, sight.known, sight.side) : paintPilot(scene, sight.known, sight);
}

/** @type {(scene: Scene, known: Known, side: number) => string} */
function paintHunter({ pen, onScreen, scale }, { things: { self, ...others } }, side) {
  const own = onScreen([self.x, self.y]);
  for (const [name, { bearing, range, spread, heading, speed }] of Object.entries(others)) {
    if (typeof range !== "number") continue;
    const place = /** @type {Point} */ ([self.x + range * Math.cos(bearing), self.y + range * Math.sin(bearing)]);
    const [at, colour] = [onScreen(place), { herd: "#7cc4ff", wolf: WOLF_COLOUR, nearest: SHEEP_COLOUR }[name] ?? DIM];
    line(pen, [own, at], `${colour}33`);
    if (spread) circle(pen, at, spread * scale, `${colour}22`);
    if (speed) line(pen, [at, onScreen([place[0] + 12 * speed * Math.cos(heading), place[1] + 12 * speed * Math.sin(heading)])], colour, 1.5);
    circle(pen, at, name === "nearest" ? 3.5 : 5, colour, name === "nearest" ? 0 : 1.5);
    text(pen, name, [at[0], at[1] + (name === "herd" ? -10 : 17)], colour, "center");
  }
  if (side === 0) symbol(pen, own, self.heading, WOLF, WOLF_COLOUR);
  else circle(pen, own, 5, SHEEP_COLOUR);
  return "what its sensors tell";
}

/** @type {(scene: Scene, known: Known, sight: Sight) => string} */
function paintPilot(scene, known, { side, target }) {
  const { pen, onScreen, scale, replay, time } = scene;
  const [{ self }, { hostiles = [], friends = [], sites = [] }] = [known.things, known.lists];
  const [ours, theirs] = [sideOf({ side }), sideOf({ side: 1 - side })];
  /** @param {Thing} thing */
  const at = (thing) => onScreen(reckon(thing, known, time));
  const own = at(self);
  paintCone(scene, own, self.heading - Math.PI / 2, ours.colour, true);
  for (const miles of [20, 40]) {
    circle(pen, own, miles * NM * scale, "#26374b", 1);
    text(pen, `${miles} nm`, [own[0], own[1] - miles * NM * scale - 4], "#5f7389", "center");
  }
  for (const [name, place] of Object.entries(known.things).filter(([, thing]) => "x" in thing && !("speed" in thing))) {
    circle(pen, at(place), 3, `${DIM}99`, 1);
    text(pen, name, [at(place)[0], at(place)[1] + 15], `${DIM}99`, "center");
  }
  for (const site of sites) {
    circle(pen, at(site), site.ring * scale, `${theirs.colour}88`, 1);
    symbol(pen, at(site), 0, theirs.site, theirs.colour);
  }
  friends.forEach((friend) => symbol(pen, at(friend), friend.heading - Math.PI / 2, ours.outline, `${ours.colour}99`));
  /** @type {Point[]} */
  const labels = [];
  for (const contact of hostiles.toSorted((one, other) => other.y - one.y)) {
    const [x, y] = at(contact);
    if (contact.locked) line(pen, [own, [x, y]], `${ours.colour}aa`);
    // A track fades as it ages.
    pen.globalAlpha = Math.max(0.35, 1 - contact.age / 25);
    symbol(pen, [x, y], contact.heading - Math.PI / 2, theirs.outline, theirs.colour);
    // On the side that is away from the pilot, and below any label that is there already.
    const way = x < own[0] ? -1 : 1;
    const row = labels.filter((label) => Math.abs(label[0] - x) < 90).reduce((row, label) => Math.max(row, label[1] + 13), y + 4);
    labels.push([x, row]);
    const words = `${nameOf(replay, contact.id)} · ${Math.round(contact.range / NM)} nm${contact.locked ? " · locked" : ""}`;
    pen.globalAlpha = 1;
    tag(pen, words, [x + 19 * way - (way < 0 ? pen.measureText(words).width : 0), row], theirs.colour);
    if (contact.id === target) line(pen, [[x - 14, y - 14], [x + 14, y - 14], [x + 14, y + 14], [x - 14, y + 14], [x - 14, y - 14]], "#fff", 1.5);
  }
  WARNINGS.forEach(([name, label, colour], ring) => {
    const { known: isHeard, bearing } = known.things[name] ?? {};
    if (!isHeard) return;
    const [radius, angle] = [22 + 7 * ring, bearing - Math.PI / 2];
    pen.beginPath();
    pen.arc(...own, radius, angle - 0.4, angle + 0.4);
    [pen.strokeStyle, pen.lineWidth] = [colour, 2 + ring];
    pen.stroke();
    text(pen, label, [scene.width - 10, scene.height - 30 - 15 * ring], colour, "right");
  });
  symbol(pen, own, self.heading - Math.PI / 2, ours.outline, ours.colour);
  circle(pen, own, 15, "#ffffffbb", 1.2);
  return `${hostiles.length} contact${hostiles.length === 1 ? "" : "s"}`;
}
