// One run as the page has it. It asks for the frames that it lacks, and asks again for those that a change has replaced.

import { splice, unpack } from "sparrer/replay";
import { call, oneAtATime, sleep } from "sparrer/workbench/api";

/** @import {Replay} from "sparrer/replay" */
/** @typedef {{metrics: Record<string, number | null>, digest: string, warnings: string[]}} Result */
/** @typedef {{time: number, seats: number[], name: string, value: string}} ChangeNote */
/** @typedef {{name: string, times: number[]}} Drag One drag of a param's slider, and the times of the changes that it made. */
/**
 * @typedef {object} About
 * @property {boolean} is_complete
 * @property {boolean} can_tune
 * @property {boolean} can_repeat
 * @property {number | null} player
 * @property {ChangeNote[]} changes
 * @property {boolean} ended_early
 * @property {Result | null} result
 * @property {string | null} note
 * @property {string} drawn
 * @property {string[]} warnings
 */

/** A run that goes on in real time is asked this often for more. */
const PATIENCE = 100;

export class Feed {
  isClosed = false;
  /** Counts the changes, after each of which any moment may be different. */
  revision = 0;
  /** @type {unknown[]} Its changes as `run/restore` takes them. */
  keptChanges = [];
  /** @type {Drag[]} */
  drags = [];
  onChange = () => {};
  /** @type {Promise<unknown>} */
  #lastCall = Promise.resolve();

  /** @param {number} run */
  static async open(run) {
    const { piece, frames, about } = await call("run/frames", { run, frame: 0 });
    const feed = new Feed(run, unpack(piece), frames, about);
    feed.#load();
    return feed;
  }

  /**
   * @param {number} run
   * @param {Replay} replay
   * @param {number} frames How many the server has.
   * @param {About} about
   */
  constructor(run, replay, frames, about) {
    this.run = run;
    this.replay = replay;
    this.frames = frames;
    this.about = about;
  }

  get isComplete() {
    return this.about.is_complete && this.replay.times.length === this.frames;
  }

  /**
   * A call about this run. Once it is closed, nobody waits for an answer, and none comes.
   * @param {string} name
   * @returns {Promise<any>}
   */
  ask(name, question = {}) {
    return this.isClosed ? Promise.resolve(null) : call(name, { run: this.run, ...question }).catch((error) => (this.isClosed ? null : Promise.reject(error)));
  }

  /** @param {number} time Waits until the frames go past this time, or end. */
  async reach(time) {
    while (!this.isClosed && !this.isComplete && (this.about.can_repeat || this.about.is_complete) && (this.replay.times.at(-2) ?? -1) < time) {
      await this.#inTurn(() => this.#fetch(this.replay.times.length));
    }
  }

  /** @param {"run/change" | "run/undo" | "run/restore"} name */
  async alter(name, question = {}) {
    await this.#inTurn(async () => {
      const firstChanged = (await this.ask(name, question)) ?? 0;
      this.keptChanges = (await this.ask("run/changes")) ?? [];
      await this.#fetch(Math.min(firstChanged, this.replay.times.length));
      this.revision += 1;
    });
    this.onChange();
    this.#load();
  }

  close() {
    this.isClosed = true;
    call("run/close", { run: this.run }, true);
  }

  /** @param {() => Promise<unknown>} work So that no piece of an old future can arrive after a change. */
  #inTurn(work) {
    const done = this.#lastCall.then(work);
    this.#lastCall = done.catch(() => {});
    return done;
  }

  /** @param {number} frame */
  async #fetch(frame) {
    const answer = await this.ask("run/frames", { frame });
    if (!answer) return;
    splice(this.replay, frame, unpack(answer.piece));
    [this.frames, this.about] = [answer.frames, answer.about];
  }

  #load = oneAtATime(async () => {
    while (!this.isClosed && !this.isComplete) {
      const had = this.replay.times.length;
      await this.#inTurn(() => this.#fetch(this.replay.times.length));
      this.onChange();
      if (this.replay.times.length === had) await sleep(PATIENCE);
    }
  });
}
