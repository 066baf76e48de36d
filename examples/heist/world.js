// Heist as a world for Sparrer: it answers each line of JSON with one.

import { createInterface } from "node:readline";
import { COINS, HEIGHT, STEP_S, WIDTH, advance, isDecided, isTimeUp, newGame, oldThief } from "./game.js";
import { GUARD, THIEF, inputOf, senses } from "./seat.js";

/** @import {Game} from "./game.js" */

const place = [{ name: "x", type: "length", range: [0, WIDTH] }, { name: "y", type: "length", range: [0, HEIGHT] }];
const seen = [...place, { name: "range", type: "length", range: [0, 15] }, { name: "bearing", type: "angle" }];
const thiefRole = {
  period: STEP_S,
  units: [{ name: "m", type: "length", scale: 1 }, { name: "s", type: "duration", scale: 1 }],
  kinds: [{ name: "person", fields: [...seen, { name: "heading", type: "angle" }] }, { name: "coin", fields: seen }],
  sensors: [...place.map((row) => ({ ...row, name: `self.${row.name}` })), { name: "rival", type: "person" }, { name: "dash_ready", type: "bool" }],
  lists: [{ name: "coins", of: "coin" }],
  actions: [{ name: "run", arguments: [{ name: "heading", type: "angle" }], ends: "never" }],
};
const description = {
  protocol: 1,
  sides: [
    { name: "guard", role: { ...thiefRole, actions: [...thiefRole.actions, { name: "dash", ends: "never" }] }, minimize: "stolen" },
    { name: "thief", role: thiefRole, maximize: "stolen", bots: ["old"] },
  ],
  metrics: [{ name: "stolen", meaning: "the number of coins that the thief took", bounds: [0, COINS] }, { name: "guard.won", bounds: [0, 1] }],
  backdrop: { board: [[0, 0], [WIDTH, HEIGHT]], looks: [{ shape: "coin", glyph: "dot", colour: "#ffc857", radius: 0.25, is_plain: true, sensed_as: ["coins"] }] },
  offers: ["draw", "save"],
};

/** @type {{game: Game, bots: (string | null)[]}[]} */
let episodes = [];

/** @param {{game: Game, bots: (string | null)[]}} episode */
function state({ game, bots }) {
  if (isDecided(game) || isTimeUp(game)) return { end: isDecided(game) ? "over" : "timeout" };
  return { senses: [GUARD, THIEF].map((seat) => (bots[seat] ? "waits" : senses(game, seat))) };
}

/** @param {{episode: number, actions: {seat: number, name: string, arguments: number[]}[]}} asked */
function step({ episode, actions }) {
  const { game, bots } = episodes[episode];
  const [guard, thief] = [GUARD, THIEF].map((seat) => inputOf(actions.filter((action) => action.seat === seat)));
  const before = game.coins.length;
  advance(game, guard, bots[THIEF] ? oldThief(game) : thief);
  const events = [game.coins.length < before && { kind: "coin", actor: THIEF }, game.isCaught && { kind: "caught", actor: GUARD, target: THIEF }];
  return { ...state(episodes[episode]), events: events.filter(Boolean) };
}

/** @type {Record<string, (request: any) => object>} */
const calls = {
  describe({ options: { batch = 64, ...others } }) {
    return Object.keys(others).length > 0 ? { error: "the only option is `batch`" } : { ...description, batch };
  },
  reset(request) {
    episodes = request.episodes.map((/** @type {any} */ { seed, bots }) => ({ game: newGame(seed), bots }));
    return { episodes: episodes.map(state) };
  },
  step: (request) => ({ episodes: request.episodes.map(step) }),
  measure({ episode }) {
    const { coins, isCaught } = episodes[episode].game;
    return { metrics: { stolen: COINS - coins.length, "guard.won": Number(isCaught) } };
  },
  draw() {
    const { guard, thief, coins } = episodes[0].game;
    return { entities: [{ id: GUARD, shape: "guard", ...guard }, { id: THIEF, shape: "thief", ...thief }, ...coins.map((coin) => ({ shape: "coin", ...coin }))] };
  },
  save: () => ({ state: episodes[0].game }),
  load(request) {
    episodes[0].game = request.state;
    return {};
  },
};

createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  const answer = calls[request.call];
  process.stdout.write(`${JSON.stringify(answer(request))}\n`);
});
