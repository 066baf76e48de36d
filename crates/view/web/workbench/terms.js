// An expression term by term: a tree of its parts, each with its value.

import { element } from "sparrer/dom";
import { nameOf } from "sparrer/replay";

/** @import {Replay} from "sparrer/replay" */
/** @typedef {string | {id: number | null}} Value A quantity with its unit, or a sensed thing. */
/** @typedef {{text: string, value: Value, parent: number | null, is_cut: boolean}} Term */

/** @type {(replay: Replay, value: Value) => string} */
export const valueText = (replay, value) => (typeof value === "string" ? value : value.id === null ? "not known" : nameOf(replay, value.id));

/**
 * @param {Replay} replay
 * @param {Term[]} terms The whole first.
 * @param {number} openLevels How many levels are unfolded at first.
 */
export function termTree(replay, terms, openLevels) {
  /** @type {number[][]} */
  const parts = terms.map(() => []);
  terms.forEach(({ parent }, index) => parent !== null && parts[parent].push(index));
  /** @type {(index: number, level: number) => HTMLElement} */
  const branch = (index, level) => {
    const { text, value, is_cut: isCut } = terms[index];
    const truth = value === "true" || value === "false" ? value : "";
    const row = [element("code", { title: text }, text), element("span", `value ${truth}`, valueText(replay, value))];
    if (parts[index].length === 0 && !isCut) return element("div", "term", row);
    const inside = parts[index].map((part) => branch(part, level + 1));
    const rest = isCut && element("div", "term hint", "more terms than can be shown");
    return element("details", { open: level < openLevels, "data-key": text }, element("summary", "term", row), element("div", "parts", inside, rest));
  };
  return branch(0, 0);
}
