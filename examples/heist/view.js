// Draws the board, and says why the guard does what it does.

import { HEIGHT, WIDTH, canDash } from "./game.js";

/** @import {Place} from "./game.js" */
/** @import {Match} from "./match.js" */

export const find = (/** @type {string} */ selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
export const board = /** @type {HTMLCanvasElement} */ (find("canvas"));
const pen = /** @type {CanvasRenderingContext2D} */ (board.getContext("2d"));
const SCALE = board.width / WIDTH;
const [GUARD_COLOUR, THIEF_COLOUR, COIN_COLOUR] = ["#ff6b6b", "#5cc8ff", "#ffc857"];

/** @type {(place: Place) => [number, number]} The game's y is up. */
const onBoard = ({ x, y }) => [x * SCALE, (HEIGHT - y) * SCALE];

/** @type {(place: Place, radius: number, colour: string, how?: "fill" | "stroke") => void} */
function circle(place, radius, colour, how = "fill") {
  pen.fillStyle = pen.strokeStyle = colour;
  pen.beginPath();
  pen.arc(...onBoard(place), radius * SCALE, 0, 2 * Math.PI);
  pen[how]();
}

/** @type {(match: Match, guard: Place, thief: Place) => void} The two are drawn between their steps. */
export function draw({ game, guard: agent, intent: { heading } }, guard, thief) {
  pen.clearRect(0, 0, board.width, board.height);
  pen.lineWidth = 3;
  game.coins.forEach((coin) => circle(coin, 0.25, COIN_COLOUR));
  circle(thief, 0.4, THIEF_COLOUR);
  circle(guard, 0.4, GUARD_COLOUR);
  if (canDash(game)) circle(guard, 0.58, GUARD_COLOUR, "stroke");
  if (heading !== undefined) {
    pen.beginPath();
    pen.moveTo(...onBoard(guard));
    pen.lineTo(...onBoard({ x: guard.x + 1.6 * Math.cos(heading), y: guard.y + 1.6 * Math.sin(heading) }));
    pen.stroke();
  }
  Object.assign(pen, { font: "22px system-ui, sans-serif", textAlign: "center" });
  const [x, y] = onBoard(guard);
  pen.fillText(agent.goal?.name ?? "", Math.min(Math.max(x, 50), board.width - 50), y < 70 ? y + 56 : y - 40);
}

/** @type {(tag: string, properties: object, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {import("sparrer").Trace} trace */
export function explain({ scores, running, tree }) {
  const max = Math.max(...scores.map(({ desire }) => desire ?? 0));
  find("#goals").replaceChildren(...scores.map(({ goal, item, desire, ineligible }) => {
    const className = goal === running?.goal && item === running.item ? "running" : "";
    const verdict = desire ? element("progress", { value: desire, max, ariaLabel: "Desire" }) : element("span", { className: "reason" }, `not now: ${ineligible}`);
    return element("li", { className }, element("span", {}, item === undefined ? goal : `${goal} ${item}`), element("span", {}, desire?.toFixed(2) ?? ""), verdict);
  }));
  find("#steps").replaceChildren(...tree.map(({ step, depth, status }) => element("li", { className: status, style: `margin-left: ${depth}em` }, step)));
}
