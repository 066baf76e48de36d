// Colours a brain's text, for a listing and for the editor.

import { element } from "sparrer/dom";

const KEYWORDS = "role|use|without|model|param|tactic|let|memory|next|order|task|goal|for|in|when|desire|margin|weight|resume|do|send|to|set|"
  + "sequence|parallel|first|repeat|if(?!\\()|else|within|phases|goto|and|or|not";
/** Each group is named as its class. */
export const TOKEN = new RegExp(`(?<comment>#.*)|\\b(?<keyword>${KEYWORDS})\\b|\\b(?<hole>evolve)\\b|\\b(?<number>true\\b|false\\b|\\d+(?:\\.\\d+)?(?:e-?\\d+)?)|(?<call>\\w+(?=\\())|\\.?\\w+|"[^"]*"`, "g");
/** Characters in a line, and lines in a listing. */
const [MOST_COLOURED, MOST_COLOURED_LINES] = [600, 300];

/** @param {RegExpExecArray} match */
export const classOf = (match) => Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];

/** @param {string} line */
function coloured(line) {
  /** @type {(string | HTMLElement)[]} */
  const parts = [];
  let end = 0;
  for (const match of line.slice(0, MOST_COLOURED).matchAll(TOKEN)) {
    const kind = classOf(match);
    if (!kind) continue;
    parts.push(line.slice(end, match.index), element("span", kind, match[0]));
    end = match.index + match[0].length;
  }
  return [...parts, line.slice(end)];
}

/** @param {string} text To be read and not edited, so its lines may wrap. */
export function listing(text) {
  const lines = text.split(/\r\n?|\n/);
  return [...lines.slice(0, MOST_COLOURED_LINES).flatMap((line) => [...coloured(line), "\n"]), lines.slice(MOST_COLOURED_LINES).join("\n")];
}
