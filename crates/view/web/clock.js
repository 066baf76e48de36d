// The moment and the agent that the whole page shows, and the controls that move the moment.

export class Clock {
  time = 0;
  seat = 0;
  /** @type {(() => void)[]} */
  #views = [];
  #isPlaying = false;
  #isDrawDue = false;
  #lastStamp = 0;

  /**
   * @param {number} duration
   * @param {number} rate How much of the episode passes in a second at normal speed.
   * @param {(time: number) => string} describe
   */
  constructor(duration, rate, describe) {
    this.duration = duration;
    this.rate = rate;
    this.button = /** @type {HTMLButtonElement} */ (document.getElementById("play"));
    this.speed = /** @type {HTMLSelectElement} */ (document.getElementById("speed"));
    const scrub = /** @type {HTMLInputElement} */ (document.getElementById("scrub"));
    const readout = /** @type {HTMLElement} */ (document.getElementById("time"));
    scrub.max = String(duration);
    scrub.addEventListener("input", () => this.goTo(scrub.valueAsNumber));
    this.button.addEventListener("click", () => this.#setPlaying(!this.#isPlaying));
    addEventListener("resize", () => this.redraw());
    this.watch(() => {
      scrub.valueAsNumber = this.time;
      readout.textContent = `${describe(this.time)} / ${describe(duration)}`;
    });
  }

  /** @param {() => void} view Called once in each animation frame in which something has changed. */
  watch(view) {
    this.#views.push(view);
    this.redraw();
  }

  /** @param {number} time */
  goTo(time, seat = this.seat) {
    this.time = Math.max(0, Math.min(time, this.duration));
    this.seat = seat;
    this.redraw();
  }

  redraw() {
    if (!this.#isDrawDue) {
      this.#isDrawDue = true;
      requestAnimationFrame((stamp) => this.#draw(stamp));
    }
  }

  /** @param {boolean} isPlaying */
  #setPlaying(isPlaying) {
    this.#isPlaying = isPlaying;
    this.#lastStamp = performance.now();
    this.button.textContent = isPlaying ? "Pause" : "Play";
    this.goTo(isPlaying && this.time >= this.duration ? 0 : this.time);
  }

  /** @param {number} stamp */
  #draw(stamp) {
    this.#isDrawDue = false;
    if (this.#isPlaying) {
      // After a spell in a hidden tab, it goes on from where it was.
      const seconds = Math.max(0, Math.min((stamp - this.#lastStamp) / 1000, 0.25));
      this.#lastStamp = stamp;
      this.goTo(this.time + seconds * this.rate * Number(this.speed.value));
      if (this.time >= this.duration) this.#setPlaying(false);
    }
    this.#views.forEach((view) => view());
  }
}
