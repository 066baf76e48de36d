// A text area for a brain, with line numbers, colours, and errors in place. Only the lines in sight are coloured.

import { element } from "sparrer/dom";

/** @import {Fault} from "sparrer/workbench/api" */

const LINE_HEIGHT = 19;
/** Characters in a line, and lines in a listing. */
const [MOST_COLOURED, MOST_COLOURED_LINES] = [600, 300];
const KEYWORDS = "role|use|without|model|param|tactic|let|memory|next|order|task|goal|for|in|when|desire|margin|weight|resume|do|send|sequence|parallel|first|repeat|and|or|not";
const TOKEN = new RegExp(`(?<comment>#.*)|\\b(?<keyword>${KEYWORDS})\\b|\\b(?<hole>evolve)\\b|\\b(?<number>true\\b|false\\b|\\d+(?:\\.\\d+)?(?:e-?\\d+)?)|(?<call>\\w+(?=\\())|\\w+`, "g");

/** @param {string} line */
function coloured(line) {
  /** @type {(string | HTMLElement)[]} */
  const parts = [];
  let end = 0;
  for (const match of line.slice(0, MOST_COLOURED).matchAll(TOKEN)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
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

export class CodeArea {
  /** @type {Fault[]} */
  #faults = [];
  #picture = element("div", { class: "picture", "aria-hidden": "true" });

  /**
   * @param {string} label
   * @param {() => void} onEdit
   */
  constructor(label, onEdit) {
    this.input = element("textarea", { wrap: "off", spellcheck: "false", autocapitalize: "off", "aria-label": label });
    this.element = element("div", "code", this.#picture, this.input);
    this.input.addEventListener("scroll", () => this.#paint());
    let height = 0;
    new ResizeObserver(() => {
      this.#keepEndInSight(height);
      height = this.input.clientHeight;
      this.#paint();
    }).observe(this.input);
    this.input.addEventListener("input", () => {
      this.mark([]);
      onEdit();
    });
    // Tab is left alone, so that the keyboard can always get out.
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      const line = this.text.slice(0, this.input.selectionStart).split("\n").at(-1) ?? "";
      event.preventDefault();
      // Unlike a new value, this can be undone.
      document.execCommand("insertText", false, `\n${/^[ \t]*/.exec(line)?.[0]}${line.endsWith("{") ? "    " : ""}`);
    });
  }

  get text() {
    return this.input.value;
  }

  set text(text) {
    if (this.input.value !== text) this.input.value = text;
    this.mark([]);
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    this.#faults = faults;
    this.input.ariaInvalid = String(faults.length > 0);
    this.#paint();
  }

  /** @param {Fault} fault */
  goTo({ span, line, column }) {
    const lineStart = this.text.split("\n", (line ?? 1) - 1).reduce((sum, earlier) => sum + earlier.length + 1, 0);
    const [from, to = from] = span ?? [lineStart + (column ?? 1) - 1];
    this.input.focus();
    this.input.setSelectionRange(from, to);
    this.input.scrollTop = ((line ?? 1) - 4) * LINE_HEIGHT;
  }

  /** @param {number} heightBefore When a strip below takes some of its height, the caret's line, or else the last, stays in sight if it was. */
  #keepEndInSight(heightBefore) {
    const { scrollTop, clientHeight, selectionEnd } = this.input;
    const bottoms = [this.text.slice(0, selectionEnd), this.text].map((text) => text.split("\n").length * LINE_HEIGHT);
    const bottom = bottoms.find((bottom) => bottom > scrollTop && bottom - LINE_HEIGHT < scrollTop + heightBefore);
    if (bottom) this.input.scrollTop = Math.max(scrollTop, bottom + LINE_HEIGHT - clientHeight);
  }

  #paint() {
    const { scrollTop, scrollLeft, clientHeight } = this.input;
    const first = Math.floor(scrollTop / LINE_HEIGHT);
    const lines = this.text.split("\n", first + Math.ceil(clientHeight / LINE_HEIGHT) + 1).slice(first);
    this.#picture.style.transform = `translateY(${first * LINE_HEIGHT - scrollTop}px)`;
    this.#picture.replaceChildren(...lines.map((line, index) => {
      const fault = this.#faults.find((fault) => fault.line === first + index + 1);
      const [from, length] = [(fault?.column ?? 1) - 1, Math.max(1, fault?.span ? fault.span[1] - fault.span[0] : 1)];
      const wrong = fault && [...coloured(line.slice(0, from)), element("mark", "", line.slice(from, from + length) || " "), ...coloured(line.slice(from + length))];
      const words = element("span", { class: "words", style: `margin-left: ${-scrollLeft}px` }, wrong ?? coloured(line), fault && element("em", "", fault.message));
      return element("div", fault ? "faulty" : "", element("span", "gutter", String(first + index + 1)), words);
    }));
  }
}
