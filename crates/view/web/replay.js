// Reads a replay as `replay.rs` packs it.

/**
 * Values, each with the frame from which it holds.
 * @template T
 * @typedef {[number, T][]} Series
 */
/** @typedef {{goal: string, item?: number}} GoalRef */
/** @typedef {{step: string, depth: number, status: string}} Step */
/** @typedef {{time: number, kind: string, actor: number, target: number}} WorldEvent */
/** @typedef {{label: string, side: number, x: number, y: number, ring?: [number, number]}} Mark */
/**
 * @typedef {object} Track
 * @property {number} id
 * @property {string} shape
 * @property {number | null} side
 * @property {number} first
 * @property {number[]} x
 * @property {number[]} y
 * @property {Series<number>} heading
 * @property {Series<number>} altitude
 * @property {Series<number>} speed
 * @property {Series<number | null>} fuel
 * @property {Series<number | null>} target
 * @property {Series<number | null>} missiles
 * @property {Series<boolean>} seeking
 */
/**
 * @typedef {object} Detail
 * @property {Series<number | string>[]} scores
 * @property {Series<Step[]>} tree
 * @property {Series<GoalRef[]>} suspended
 * @property {Series<string[]>} sent
 * @property {Series<string[]>} received
 */
/** @typedef {{name: string, side: number, goals: string[], running: Series<GoalRef | null>, detail: Detail | null}} Mind */
/**
 * @typedef {object} Packed
 * @property {{board?: [number, number], radar?: {range: number, half_angle: number}, marks?: Mark[]}} backdrop
 * @property {string[]} sides
 * @property {number} quantum
 * @property {number[]} times
 * @property {Track[]} tracks
 * @property {Mind[]} minds
 * @property {string[]} goals
 * @property {WorldEvent[]} events
 */
/** @typedef {Packed & {byId: Map<number, Track>, duration: number}} Replay */

/**
 * @param {string} json
 * @returns {Replay}
 */
export function unpack(json) {
  /** @type {Packed} */
  const packed = JSON.parse(json);
  for (const steps of packed.tracks.flatMap((track) => [track.x, track.y])) {
    let sum = 0;
    steps.forEach((step, index) => (steps[index] = (sum += step) * packed.quantum));
  }
  return {
    ...packed,
    events: packed.events.map((pair) => /** @type {any} */ (pair)[1]),
    byId: new Map(packed.tracks.map((track) => [track.id, track])),
    duration: packed.times[packed.times.length - 1],
  };
}

/**
 * The last index below `length` for which `holds` is true, or 0.
 * @param {number} length
 * @param {(index: number) => boolean} holds
 */
function lastWhere(length, holds) {
  let [low, high] = [0, length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    [low, high] = holds(middle) ? [middle, high] : [low, middle - 1];
  }
  return low;
}

/**
 * @template T
 * @param {Series<T>} series
 * @param {number} frame
 * @returns {T}
 */
export function valueAt(series, frame) {
  return series[lastWhere(series.length, (index) => series[index][0] <= frame)]?.[1];
}

/**
 * The frame at a time, with a fraction for the way to the next.
 * @param {Replay} replay
 * @param {number} time
 */
export function frameAt({ times }, time) {
  const frame = lastWhere(times.length, (index) => times[index] <= time);
  return frame + 1 < times.length ? frame + (time - times[frame]) / (times[frame + 1] - times[frame]) : frame;
}

/**
 * @param {Track} track
 * @param {number} frame
 */
export function isPresent(track, frame) {
  return frame >= track.first && frame < track.first + track.x.length;
}

/**
 * Where a thing is, or else where it was last.
 * @param {Track} track
 * @param {number} frame
 * @returns {[number, number]}
 */
export function placeAt({ x, y, first }, frame) {
  const along = Math.max(0, Math.min(frame - first, x.length - 1));
  const [from, to, share] = [Math.floor(along), Math.ceil(along), along % 1];
  return [x[from] + (x[to] - x[from]) * share, y[from] + (y[to] - y[from]) * share];
}

/**
 * @param {Replay} replay
 * @param {GoalRef} goal
 */
export function goalName(replay, { goal, item }) {
  const name = item === undefined ? undefined : (replay.minds[item]?.name ?? `site ${item - replay.minds.length + 1}`);
  return name ? `${goal} ${name}` : goal;
}

/**
 * @param {Replay} replay
 * @param {number} time
 */
export function timeText(replay, time) {
  const whole = Math.floor(time);
  return replay.backdrop.board ? String(whole) : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}
