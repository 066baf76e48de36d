// Heist in a browser: the keys, the clock and the buttons. `?seed=7` picks the first game.

import { Brain } from "sparrer";
import { COINS, HEIGHT, STEP_S, WIDTH, bearing, isDecided, isTimeUp, range } from "./game.js";
import { Match } from "./match.js";
import { board, draw, explain, find } from "./view.js";

/** @import {Game, Input, Place} from "./game.js" */

/** @type {Record<string, [number, number]>} */
const WAYS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1], KeyD: [1, 0], KeyA: [-1, 0], KeyW: [0, 1], KeyS: [0, -1] };
/** @type {Set<string>} */
const held = new Set();
/** @type {Place | null} */
let pointer = null;

/** @type {(game: Game) => Input} */
function playersInput({ thief }) {
  if (pointer) return range(thief, pointer) > 0.3 ? { heading: bearing(thief, pointer) } : {};
  const [x, y] = [0, 1].map((axis) => [...held].reduce((sum, key) => sum + WAYS[key][axis], 0));
  return x || y ? { heading: Math.atan2(y, x) } : {};
}

async function loadGuard() {
  const response = await fetch("guard.json");
  if (!response.ok) throw new Error("guard.json is missing: write it with `sparrer export`.");
  return Brain.load(await response.text());
}

const brain = await loadGuard().catch((error) => {
  find("#state").textContent = error.message;
  throw error;
});
let seed = Number(new URLSearchParams(location.search).get("seed") ?? Date.now()) >>> 0;
let match = new Match(brain, seed);
/** Where the two stood a step ago, and how much of the present step has been shown. */
let [earlier, share] = [structuredClone(match.game), 1];
let isPaused = true;

const isOver = () => isDecided(match.game) || isTimeUp(match.game);

function tell() {
  const { coins, isCaught, steps } = match.game;
  const score = `${COINS - coins.length} of ${COINS} coins`;
  const ending = isCaught ? `Caught, with ${score}.` : coins.length === 0 ? "You took them all!" : `Time is up, with ${score}.`;
  find("#state").textContent = isOver() ? ending : steps === 0 && isPaused ? "Move to begin." : isPaused ? `Paused, with ${score}.` : score;
  Object.assign(find("#pause"), { textContent: isPaused ? "Go" : "Pause", disabled: isOver() });
  explain(match.guard.trace());
}

/** @param {boolean} pauses */
function setPaused(pauses) {
  isPaused = pauses;
  tell();
}

/** @param {number} then The time of the last frame. */
const nextFrame = (then) => requestAnimationFrame((now) => {
  // A slow frame slows the game, and never skips a part of it.
  if (!isPaused) share += Math.min((now - then) / 1000 / STEP_S, 1);
  if (share >= 1 && !isPaused && !isOver()) {
    [earlier, share] = [structuredClone(match.game), Math.min(share - 1, 1)];
    match.step(playersInput(match.game));
    tell();
  }
  const [guard, thief] = /** @type {const} */ (["guard", "thief"]).map((who) => {
    const [from, to, part] = [earlier[who], match.game[who], Math.min(share, 1)];
    return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
  });
  draw(match, guard, thief);
  nextFrame(now);
});

addEventListener("keydown", (event) => {
  const isSpace = event.code === "Space" && !(event.target instanceof HTMLButtonElement);
  if (!(isSpace || event.code in WAYS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (!isSpace) held.add(event.code);
  if (!event.repeat) setPaused(isSpace && !isPaused);
});
addEventListener("keyup", (event) => held.delete(event.code));
addEventListener("blur", () => {
  held.clear();
  setPaused(true);
});
board.onpointerdown = board.onpointermove = ({ buttons, offsetX, offsetY }) => {
  pointer = buttons ? { x: (offsetX / board.clientWidth) * WIDTH, y: (1 - offsetY / board.clientHeight) * HEIGHT } : null;
  if (pointer && isPaused) setPaused(false);
};
board.onpointerup = board.onpointerleave = () => (pointer = null);

/** @type {Record<string, () => void>} */
const BUTTONS = {
  "#pause": () => setPaused(!isPaused),
  "#again"() {
    match.free();
    match = new Match(brain, (seed += 1));
    [earlier, share] = [structuredClone(match.game), 1];
    setPaused(true);
  },
  "#save"() {
    const href = URL.createObjectURL(new Blob([match.recorder.text()]));
    Object.assign(document.createElement("a"), { href, download: "heist.jsonl" }).click();
    URL.revokeObjectURL(href);
  },
};
for (const [selector, act] of Object.entries(BUTTONS)) {
  find(selector).toggleAttribute("disabled", false);
  find(selector).onclick = (event) => {
    // After a click, Space must pause the game and not press the button again.
    if (event.detail > 0) find(selector).blur();
    act();
  };
}
tell();
nextFrame(performance.now());
