// Paints a fight, north up: radar cones, trails, locks, missiles, sites, and each aircraft's goal.

import { circle, line, lines, roundStep, symbol, text } from "sparrer/canvas";
import { isForeign, isPresent, nameOf, placeAt, valueAt } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */
/** @import {Replay, Track} from "sparrer/replay" */
/** @import {Painter, Scene} from "sparrer/stage" */

export const NM = 1852;
// The sides differ in shape as well as colour: all that is red is pointed, and all that is blue has square corners.
const SIDES = [
  { colour: "#ff6b5e", outline: "M11 0L-8 8L-4 0L-8 -8Z", missile: "M7 0L-6 3L-4 0L-6 -3Z", site: "M0 -8L8 6H-8Z", mark: "M0 -4L4 3H-4Z", wreck: Math.PI / 4 },
  {
    colour: "#58b4ff", outline: "M11 0L8 2H3L1 10H-2V2H-6L-7 5H-9V-5H-7L-6 -2H-2V-10H1L3 -2H8Z",
    missile: "M6 -1.2V1.2H-4V3.5H-6V-3.5H-4V-1.2Z", site: "M-6 -6H6V6H-6Z", mark: "M-3 -3H3V3H-3Z", wreck: 0,
  },
  // For whatever is on neither side.
  { colour: "#9fd6a8", outline: "M9 0L4 5H-7V-5H4Z", missile: "M6 0L0 2L-6 0L0 -2Z", site: "M0 -8L8 0L0 8L-8 0Z", mark: "M0 -4L4 0L0 4L-4 0Z", wreck: Math.PI / 8 },
].map((side) => ({ ...side, outline: new Path2D(side.outline), missile: new Path2D(side.missile), site: new Path2D(side.site), mark: new Path2D(side.mark) }));
const CROSS = new Path2D("M-6 -1H-1V-6H1V-1H6V1H1V6H-1V1H-6Z");
const TRAIL_SECONDS = 60;
/** What is kept in view around each aircraft, in metres. In somebody else's recording it may be less. */
const [ROOM, LEAST_ROOM] = [14 * NM, 10];
const ROOM_SECONDS = 5;
/** With more aircraft than this in view, they are smaller, and only the chosen one has a cone and a label. */
const CROWD = 24;

/** @param {{side: number | null}} thing */
export const sideOf = ({ side }) => SIDES[Math.min(side ?? 2, 2)];
/** @type {(track: Track, frame: number) => number} */
const screenAngle = (track, frame) => ((valueAt(track.heading, frame) - 90) * Math.PI) / 180;

/** @type {Painter} */
export const air = {
  down: -1,

  keepInView(replay, frame) {
    const { tracks, pad } = isForeign(replay) ? foreignSubjects(replay, frame) : { tracks: replay.tracks.filter((track) => track.shape !== "missile"), pad: ROOM };
    return tracks.flatMap((track) => {
      const [x, y] = placeAt(track, frame);
      return /** @type {Point[]} */ ([[x - pad, y - pad], [x + pad, y + pad]]);
    });
  },

  paint(scene) {
    const { replay, frame, onScreen, width, height } = scene;
    const present = replay.tracks.filter((track) => isPresent(track, frame));
    const aircraft = present.filter((track) => track.shape === "aircraft");
    const inView = aircraft.filter((track) => {
      const [x, y] = onScreen(placeAt(track, frame));
      return x > -40 && x < width + 40 && y > -40 && y < height + 40;
    });
    const featured = inView.filter((track) => inView.length <= CROWD || track.id === scene.seat);
    const size = Math.max(0.5, Math.min(1, Math.sqrt(CROWD / inView.length)));
    const trailFrames = TRAIL_SECONDS / (replay.times[1] ?? 1);

    paintGrid(scene);
    if (width > 520 && !isForeign(replay)) text(scene.pen, "a white missile needs its shooter; a yellow one guides itself", [width - 10, height - 26], "#8fa1b5", "right");
    paintMarks(scene, inView.length <= CROWD);
    for (const track of featured) {
      paintCone(scene, onScreen(placeAt(track, frame)), screenAngle(track, frame), sideOf(track).colour, track.id === scene.seat);
    }
    paintWrecks(scene, size);
    const sites = present.filter((track) => track.shape === "site");
    for (const track of sites) symbol(scene.pen, onScreen(placeAt(track, frame)), 0, sideOf(track).site, sideOf(track).colour);
    for (const track of [...featured, ...sites]) paintLock(scene, track);
    const missiles = present.filter((track) => track.shape === "missile");
    for (const side of SIDES) {
      /** @type {(tracks: Track[], frames: number) => Point[][]} */
      const trails = (tracks, frames) => tracks.filter((track) => sideOf(track) === side).map((track) => scene.trail(track, frames));
      lines(scene.pen, trails(missiles, trailFrames / 3), `${side.colour}66`);
      lines(scene.pen, trails(inView, trailFrames), `${side.colour}99`, inView.length <= CROWD ? 1.5 : 1);
    }
    for (const track of missiles) {
      const colour = valueAt(track.seeking, frame) ? "#ffe066" : "#e8eef5";
      symbol(scene.pen, onScreen(placeAt(track, frame)), screenAngle(track, frame), sideOf(track).missile, colour, size);
    }
    for (const track of inView) {
      const { colour, outline } = sideOf(track);
      const at = onScreen(placeAt(track, frame));
      symbol(scene.pen, at, screenAngle(track, frame), outline, colour, size);
      if (track.id === scene.seat) circle(scene.pen, at, 15, "#ffffffbb", 1.2);
    }
    paintLabels(scene, featured);
    return replay.sides.map((name, side) => `${name} ${aircraft.filter((track) => track.side === side).length}`).join(" · ");
  },
};

/**
 * Those that are flying, with room that suits how far apart and how fast they are. A carrier within a minute's flight counts, and a far-off bullseye does not.
 * @param {Replay} replay
 * @param {number} frame
 */
function foreignSubjects({ tracks: all }, frame) {
  const aircraft = all.filter((track) => track.shape === "aircraft");
  const present = (/** @type {Track[]} */ tracks) => tracks.filter((track) => isPresent(track, frame));
  const flying = [present(aircraft), aircraft, present(all)].find((tracks) => tracks.length > 0) ?? all;
  // Over the seconds around this frame, so that the view does not shake with each reading.
  const nearby = [-8, -4, 0, 4, 8].map((offset) => frame + offset);
  const speed = flying.reduce((most, track) => Math.max(most, nearby.reduce((sum, at) => sum + (valueAt(track.speed, Math.max(at, track.first)) ?? 0), 0) / nearby.length), 0);
  /** @param {Track} track */
  const fromFirst = (track) => Math.hypot(...placeAt(track, frame).map((part, axis) => part - placeAt(flying[0], frame)[axis]));
  const tracks = [...flying, ...present(all).filter((track) => track.shape === "site" && fromFirst(track) < speed * TRAIL_SECONDS)];
  const spread = tracks.reduce((most, track) => Math.max(most, fromFirst(track)), 0);
  return { tracks, pad: Math.max(LEAST_ROOM, Math.min(ROOM, Math.max(spread / 3, speed * ROOM_SECONDS))) };
}

/** @param {Scene} scene */
export function paintGrid({ pen, width, height, scale, onScreen }) {
  pen.fillStyle = "#0e1722";
  pen.fillRect(0, 0, width, height);
  const [unit, size] = 70 / scale > NM / 2 ? ["nm", NM] : ["m", 1];
  const count = Math.max(1, roundStep(70 / scale / size));
  const step = count * size * scale;
  const [originX, originY] = onScreen([0, 0]);
  for (let x = originX % step; x < width; x += step) line(pen, [[x, 0], [x, height]], "#1a2737");
  for (let y = originY % step; y < height; y += step) line(pen, [[0, y], [width, y]], "#1a2737");
  line(pen, [[12, height - 12], [12 + step, height - 12]], "#8fa1b5", 2);
  text(pen, `${count} ${unit}`, [12, height - 18], "#8fa1b5");
  text(pen, "N ↑", [width - 10, height - 10], "#8fa1b5", "right");
}

/**
 * @param {Scene} scene
 * @param {boolean} hasRoom
 */
function paintMarks({ pen, replay, frame, scale, onScreen }, hasRoom) {
  for (const { label, side, x, y, ring } of replay.backdrop.marks ?? []) {
    const at = onScreen([x, y]);
    const site = ring && replay.byId.get(ring[0]);
    const { colour, mark } = sideOf({ side });
    if (site && isPresent(site, frame)) {
      circle(pen, at, ring[1] * scale, `${colour}14`);
      circle(pen, at, ring[1] * scale, `${colour}88`, 1);
      text(pen, nameOf(replay, site.id), [at[0], at[1] + 19], colour, "center");
    } else if (!ring && hasRoom) {
      symbol(pen, at, 0, mark, `${colour}77`);
      text(pen, label, [at[0], at[1] + 15], `${colour}77`, "center");
    }
  }
}

/** @type {(scene: Scene, at: Point, angle: number, colour: string, isChosen: boolean) => void} */
export function paintCone({ pen, replay, scale }, [x, y], angle, colour, isChosen) {
  const { range, half_angle: half } = replay.backdrop.radar ?? { range: 0, half_angle: 0 };
  pen.beginPath();
  pen.moveTo(x, y);
  pen.arc(x, y, range * scale, angle - half, angle + half);
  pen.closePath();
  pen.fillStyle = `${colour}14`;
  if (isChosen) pen.fill();
  [pen.strokeStyle, pen.lineWidth] = [`${colour}${isChosen ? "66" : "1c"}`, 1];
  pen.stroke();
}

/**
 * @param {Scene} scene
 * @param {Track} track
 */
function paintLock({ pen, replay, frame, onScreen }, track) {
  const target = replay.byId.get(valueAt(track.target, frame) ?? -1);
  if (!target) return;
  pen.setLineDash([3, 5]);
  line(pen, [track, target].map((end) => onScreen(placeAt(end, frame))), `${sideOf(track).colour}77`);
  pen.setLineDash([]);
}

/** @type {(scene: Scene, size: number) => void} */
function paintWrecks({ pen, replay, time, onScreen }, size) {
  for (const [frame, event] of replay.events) {
    const victim = replay.byId.get(event.target);
    if (!victim || event.time > time || !(event.kind === "kill" || event.kind === "out_of_fuel")) continue;
    const at = onScreen(placeAt(victim, frame));
    const age = time - event.time;
    symbol(pen, at, sideOf(victim).wreck, CROSS, `${sideOf(victim).colour}cc`, size);
    if (age < 6) circle(pen, at, (6 + 3 * age) * size, `rgba(255, 224, 102, ${1 - age / 6})`, 2);
  }
}

/**
 * Each label goes beside its aircraft, or as near below as there is room.
 * @param {Scene} scene
 * @param {Track[]} aircraft
 */
function paintLabels({ pen, width: room, replay, frame, onScreen }, aircraft) {
  /** @type {[number, number, number][]} */
  const taken = [];
  const placed = aircraft.map((track) => ({ track, at: onScreen(placeAt(track, frame)) }));
  for (const { track, at } of placed.sort((a, b) => a.at[1] - b.at[1])) {
    const words = `${nameOf(replay, track.id)} ${valueAt(replay.minds[track.id]?.running ?? [], frame)?.goal ?? ""}`.trim();
    const width = pen.measureText(words).width;
    const [before, after] = [at[0] - 19 - width, at[0] + 19];
    const goesAfter = track.side === 0 ? after + width <= room - 4 : before < 4;
    const left = Math.max(4, Math.min(goesAfter ? after : before, room - width - 4));
    let y = at[1] + 4;
    while (taken.some(([from, to, row]) => from < left + width && to > left && Math.abs(row - y) < 13)) y += 2;
    taken.push([left, left + width, y]);
    tag(pen, words, [left, y], sideOf(track).colour);
  }
}

/** @type {(pen: import("sparrer/canvas").Pen, words: string, at: Point, colour: string) => void} Text that can be read over trails. */
export function tag(pen, words, [x, y], colour) {
  pen.fillStyle = "#0e1722bb";
  pen.fillRect(x - 2, y - 10, pen.measureText(words).width + 4, 13);
  text(pen, words, [x, y], colour);
}
