// Heist: a thief gathers coins until the guard catches it. This is the game alone, which knows nothing of Sparrer.

/** @typedef {{x: number, y: number}} Place In metres. */
/** @typedef {Place & {heading: number}} Person */
/** @typedef {{guard: Person, thief: Person, coins: (Place & {id: number})[], steps: number, dashedAt: number, isCaught: boolean}} Game */
/** @typedef {{heading?: number, dashes?: boolean}} Input With no heading, one stands. */

export const [WIDTH, HEIGHT, STEP_S, COINS] = [24, 16, 0.1, 8];
const [THIEF_SPEED, GUARD_SPEED, DASH_SPEED, REACH] = [4.5, 3.2, 8, 0.8];
const [DASH_STEPS, REST_STEPS, LAST_STEP] = [4, 40, 300];

/** @type {(from: Place, to: Place) => number} */
export const range = (from, to) => Math.hypot(to.x - from.x, to.y - from.y);
/** @type {(from: Place, to: Place) => number} */
export const bearing = (from, to) => Math.atan2(to.y - from.y, to.x - from.x);
/** @param {Game} game */
export const canDash = (game) => game.steps - game.dashedAt >= REST_STEPS;
/** @param {Game} game */
export const isDecided = (game) => game.isCaught || game.coins.length === 0;
/** @param {Game} game */
export const isTimeUp = (game) => game.steps >= LAST_STEP;

/** @type {(seed: number) => Game} */
export function newGame(seed) {
  const random = () => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return seed / 2 ** 32;
  };
  const coins = Array.from({ length: COINS }, (_, place) => ({ id: 2 + place, x: 2 + (WIDTH - 4) * random(), y: 2 + (HEIGHT - 4) * random() }));
  const [guard, thief] = [WIDTH - 2, 2].map((x) => ({ x, y: HEIGHT * random(), heading: 0 }));
  return { guard, thief, coins, steps: 0, dashedAt: -REST_STEPS, isCaught: false };
}

/** @type {(person: Person, heading: number | undefined, speed: number) => void} */
function move(person, heading, speed) {
  if (heading === undefined) return;
  person.x = Math.min(Math.max(person.x + speed * STEP_S * Math.cos(heading), 0), WIDTH);
  person.y = Math.min(Math.max(person.y + speed * STEP_S * Math.sin(heading), 0), HEIGHT);
  person.heading = heading;
}

/** @type {(game: Game, guard: Input, thief: Input) => void} */
export function advance(game, guard, thief) {
  if (guard.dashes && canDash(game)) game.dashedAt = game.steps;
  move(game.guard, guard.heading, game.steps - game.dashedAt < DASH_STEPS ? DASH_SPEED : GUARD_SPEED);
  move(game.thief, thief.heading, THIEF_SPEED);
  game.coins = game.coins.filter((coin) => range(game.thief, coin) > REACH);
  game.isCaught = range(game.guard, game.thief) < REACH;
  game.steps += 1;
}

/** @type {(game: Game) => Input} The thief that the game came with: it takes the nearest coin, and sidesteps the guard. */
export function oldThief({ guard, thief, coins }) {
  const nearest = coins.reduce((best, coin) => (range(thief, coin) < range(thief, best) ? coin : best));
  const [wish, away, fear] = [bearing(thief, nearest), bearing(guard, thief), (3.5 / range(thief, guard)) ** 2];
  return { heading: Math.atan2(Math.sin(wish) + fear * Math.sin(away + 0.5), Math.cos(wish) + fear * Math.cos(away + 0.5)) };
}
