// One game against the shipped guard, with its recording. This is all that the page has to do with Sparrer.

import { Agent, Recorder } from "sparrer";
import { STEP_S, advance, newGame } from "./game.js";
import { GUARD, THIEF, inputOf, senses } from "./seat.js";

export class Match {
  recorder = new Recorder();
  /** @type {import("./game.js").Input} What the guard has decided for the coming step. */
  intent = {};

  /** @param {import("sparrer").Brain} brain @param {number} seed */
  constructor(brain, seed) {
    this.game = newGame(seed);
    this.guard = new Agent(brain, { seed, seat: GUARD, side: "guard" });
    this.guard.isTracing = true;
    this.#decide();
  }

  /** @param {import("./game.js").Input} thief */
  step(thief) {
    const { game, recorder } = this;
    const before = game.coins.length;
    advance(game, this.intent, thief);
    if (game.coins.length < before) recorder.event("coin", THIEF);
    if (game.isCaught) recorder.event("caught", GUARD, THIEF);
    this.#decide();
  }

  #decide() {
    const { game, guard, recorder } = this;
    this.intent = inputOf(guard.update(senses(game, GUARD)));
    recorder.add(guard);
    recorder.entity({ id: GUARD, shape: "guard", ...game.guard });
    recorder.entity({ id: THIEF, shape: "thief", side: "thief", ...game.thief });
    game.coins.forEach((coin) => recorder.entity({ shape: "coin", ...coin }));
    recorder.endFrame(game.steps * STEP_S);
  }

  free() {
    this.guard.free();
    this.recorder.free();
  }
}
