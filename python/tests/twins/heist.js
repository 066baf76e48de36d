// Plays Heist with no Sparrer, once for each seed, with a guard that is written in JavaScript.

import { COINS, advance, bearing, isDecided, isTimeUp, newGame, oldThief, range } from "../../../examples/heist/game.js";

const stolen = process.argv.slice(2).map((seed) => {
  const game = newGame(Number(seed));
  while (!isDecided(game) && !isTimeUp(game)) advance(game, { heading: bearing(game.guard, game.thief), dashes: range(game.guard, game.thief) < 2 }, oldThief(game));
  return COINS - game.coins.length;
});
console.log(JSON.stringify(stolen));
