// The moment and the agent that a set of views shows.

import { frameAt } from "sparrer/replay";

/** @import {Replay} from "sparrer/replay" */

export class Clock {
  time = 0;
  seat = 0;
  /** As a multiple of the rate. */
  speed = 1;
  isPlaying = false;
  /** @type {Replay[]} */
  replays = [];
  duration = 0;
  /** While frames are still coming, play waits here for them. */
  loaded = Infinity;
  /** @type {(from: number, to: number) => number | undefined} The time between these at which play must stop, if any. */
  brake = () => undefined;
  /** @type {Set<() => void>} */
  #views = new Set();
  #isDrawDue = false;
  #lastStamp = 0;

  /** How much of the episode passes in a second at normal speed. */
  get rate() {
    return this.replays[0]?.backdrop.pace ?? 1;
  }

  /**
   * @param {() => void} view Called once in each animation frame in which something has changed.
   * @param {AbortSignal} [until]
   */
  watch(view, until) {
    this.#views.add(view);
    until?.addEventListener("abort", () => this.#views.delete(view));
    this.redraw();
  }

  /** @param {number} time */
  goTo(time, seat = this.seat) {
    this.time = Math.max(0, Math.min(time, this.duration));
    this.seat = seat;
    this.redraw();
  }

  /** @param {number} frames Pauses, and goes so many frames on or back. */
  step(frames) {
    const longest = this.replays.toSorted((one, other) => other.times.length - one.times.length)[0];
    if (!longest) return;
    const frame = (frames < 0 ? Math.ceil : Math.floor)(frameAt(longest, this.time)) + frames;
    this.isPlaying = false;
    this.goTo(longest.times[Math.max(0, Math.min(frame, longest.times.length - 1))]);
  }

  /** @param {boolean} isPlaying */
  setPlaying(isPlaying) {
    this.isPlaying = isPlaying;
    this.#lastStamp = performance.now();
    this.goTo(isPlaying && this.isAtEnd ? 0 : this.time);
  }

  get isAtEnd() {
    return this.loaded === Infinity && this.time >= this.duration;
  }

  redraw() {
    if (!this.#isDrawDue) {
      this.#isDrawDue = true;
      requestAnimationFrame((stamp) => this.#draw(stamp));
    }
  }

  /** @param {number} stamp */
  #draw(stamp) {
    this.#isDrawDue = false;
    if (this.isPlaying) {
      // After a spell in a hidden tab, it goes on from where it was.
      const seconds = Math.max(0, Math.min((stamp - this.#lastStamp) / 1000, 0.25));
      const next = Math.max(this.time, Math.min(this.time + seconds * this.rate * this.speed, this.loaded));
      const stop = this.brake(this.time, next);
      this.#lastStamp = stamp;
      this.goTo(stop ?? next);
      this.isPlaying = stop === undefined && !this.isAtEnd;
    }
    this.#views.forEach((view) => view());
  }
}
