// What a brain in Heist senses, and what its actions do. Sparrer's world and the shipped page share it, so a brain meets the same game in both.

import { bearing, canDash, range } from "./game.js";

/** @import {Game, Input, Place} from "./game.js" */

export const [GUARD, THIEF] = [0, 1];

/** @param {Game} game @param {number} seat */
export function senses(game, seat) {
  const [self, rival] = seat === GUARD ? [game.guard, game.thief] : [game.thief, game.guard];
  const see = (/** @type {Place} */ thing) => ({ ...thing, range: range(self, thing), bearing: bearing(self, thing) });
  return { "self.x": self.x, "self.y": self.y, rival: { id: 1 - seat, ...see(rival) }, dash_ready: canDash(game), coins: game.coins.map(see) };
}

/** @type {(actions: readonly {name: string, arguments: readonly number[]}[]) => Input} */
export const inputOf = (actions) => Object.assign({}, ...actions.map(({ name, arguments: [heading] }) => (name === "run" ? { heading } : { dashes: true })));
