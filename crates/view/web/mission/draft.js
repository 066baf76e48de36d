// The mission that is being edited: its text, the way back through its changes, and what the server makes of it.

import { call } from "sparrer/workbench/api";
import { drafts } from "sparrer/workbench/drafts";

/** @import {Backdrop} from "sparrer/replay" */

/** @typedef {import("sparrer/workbench/api").Fault & {key?: string | null}} Fault */
/** @typedef {{path: string[], value?: unknown, rename?: string}} Change A value of null removes the key. */
/** @typedef {{type?: string | string[], enum?: string[], items?: Field, description?: string, default?: unknown}} Field */
/** @typedef {{fields: Record<string, Field>, start: string, route: string, unit: number, sides: {name: string, role: string, start: unknown}[], backdrop: Backdrop}} World */
/** @typedef {{settings: Record<string, any> | null, faults: Fault[], world: World | null, backdrop: Backdrop | null, tactics: Record<string, string[]>, metrics: string[],
 *   scenery?: import("sparrer/replay").Mark[], starts?: Record<string, [number, number]>}} Plan As `mission/plan.rs` describes it. */
/** @typedef {{name: string, version: string | null, text: string}} File A version of null is one that has never been saved. */

const KEY = "mission";
const MOST_UNDONE = 200;

/** @type {(table: unknown) => [string, Record<string, any>][]} The entries that are tables themselves. */
const tablesIn = (table) => (table && typeof table === "object" && !Array.isArray(table) ? Object.entries(table).filter(([, entry]) => entry?.constructor === Object) : []);

export class MissionDraft {
  name = "";
  text = "";
  /** @type {File | undefined} As it was opened or last saved. */
  file;
  /** @type {Plan} */
  plan = { settings: null, faults: [], world: null, backdrop: null, tactics: {}, metrics: [] };
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  /** @type {(() => void)[]} */
  watchers = [];
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();

  get isChanged() {
    return this.text !== this.file?.text;
  }

  get groups() {
    return tablesIn(this.plan.settings?.groups);
  }

  get ends() {
    return tablesIn(this.plan.settings?.ends);
  }

  /** Takes up what was left unsaved, here or before a restart; or else a new mission. */
  begin() {
    const { name, text, file, past } = drafts.get(KEY) ?? {};
    if (!file) return this.open(null);
    return this.inTurn(() => Object.assign(this, { name, file, past }).#show(text));
  }

  /** @param {string | null} name */
  open(name) {
    return this.inTurn(async () => {
      /** @type {File} */
      const file = await call("mission/open", { name });
      await Object.assign(this, { name: file.name, file, past: [], future: [] }).#show(file.text);
    });
  }

  /** @param {Change[] | (() => Change[])} changes They are undone as one. A function is asked once the earlier ones have been made. */
  change(changes) {
    return this.inTurn(() => this.#step(this.text, Array.isArray(changes) ? changes : changes()));
  }

  /** @param {string} text */
  retype(text) {
    return this.inTurn(() => this.#step(text, []));
  }

  /** @param {string} name */
  rename(name) {
    return this.inTurn(() => Object.assign(this, { name: /\.toml$/i.test(name.trim()) ? name.trim() : `${name.trim()}.toml` }).#show(this.text));
  }

  undo = () => this.#travel("past", "future");
  redo = () => this.#travel("future", "past");

  save() {
    return this.inTurn(async () => {
      const { name, text, file } = this;
      const saved = await call("mission/save", { name, text, version: name === file?.name ? file.version : null });
      await Object.assign(this, { name: saved.name, file: saved }).#show(text);
    });
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} So that each change is made to the text that the last one left. */
  inTurn(work) {
    const done = this.#lastCall.then(work);
    this.#lastCall = done.catch(() => this.watchers.forEach((watcher) => watcher()));
    return done;
  }

  /** @type {(from: "past" | "future", to: "past" | "future") => Promise<void>} */
  #travel(from, to) {
    return this.inTurn(async () => {
      const text = this[from].pop();
      if (text === undefined) return;
      this[to].push(this.text);
      await this.#show(text);
    });
  }

  /** @type {(text: string, changes: Change[]) => Promise<void>} */
  async #step(text, changes) {
    const answer = await call("mission/edit", { name: this.name, text, changes });
    if (answer.text !== this.text) [this.past, this.future] = [[...this.past, this.text].slice(-MOST_UNDONE), []];
    this.#take(answer);
  }

  /** @param {string} text */
  async #show(text) {
    this.text = text;
    this.#take(await call("mission/edit", { name: this.name, text }));
  }

  /** @param {{text: string, plan: Plan}} answer */
  #take({ text, plan }) {
    // While the text is no TOML, the map keeps what it showed.
    [this.text, this.plan] = [text, plan.settings ? plan : { ...this.plan, faults: plan.faults }];
    const { name, file, past } = this;
    drafts.set(KEY, this.isChanged ? { name, text, file, past: past.slice(-10) } : null);
    this.watchers.forEach((watcher) => watcher());
  }
}
