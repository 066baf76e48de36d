// The form that chooses a scenario, each side's brain and tactic, a seed and other settings.

import { element, update } from "sparrer/dom";
import { call, library } from "sparrer/workbench/api";
import { button, counted, field, hint, offer, offerFiles, section, withCode } from "sparrer/workbench/widgets";

/** @typedef {{name: string, role: string, is_playable: boolean, has_rules: boolean, seats: string[], brain: string | null, tactic: string | null, tactics: string[]}} Side */

export class StagingForm {
  /** @type {Side[]} */
  sides = [];
  /** @type {Record<string, {brain?: string, tactic?: string}>} What differs from the scenario. */
  #choices = {};
  #scenario = element("select");
  #summary = hint();
  #seed = element("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, value: 1, "aria-label": "Seed" });
  #settings = element("textarea", { rows: 3, spellcheck: "false", class: "mono", "aria-label": "Other settings" });
  #cast = element("div");

  /** @param {() => void} onChange */
  constructor(onChange) {
    const fill = (value = this.#scenario.value) => offerFiles(this.#scenario, library.catalog.scenarios, value);
    fill(library.catalog.opening.scenario ?? "air");
    library.watchers.push(fill, () => this.#showSides());
    const another = button("Random", () => {
      this.reseed();
      onChange();
    });
    this.element = element("div", "form", field("Scenario", this.#scenario), this.#summary, field("Seed", element("span", "row", this.#seed, another)),
      this.#cast, section("Other settings", this.#settings));
    this.element.addEventListener("change", ({ target }) => {
      if (target === this.#scenario) [this.#choices, this.#settings.value] = [{}, ""];
      if (target instanceof HTMLSelectElement && target.dataset.side) {
        const { side, part } = target.dataset;
        this.#choices[side] = part === "brain" ? { brain: target.value || undefined } : { ...this.#choices[side], tactic: target.value };
      }
      onChange();
    });
  }

  reseed() {
    this.#seed.value = String(Math.floor(Math.random() * 100000));
  }

  /**
   * The sides that have one brain get another.
   * @param {string} old
   * @param {string} brain
   */
  recast(old, brain) {
    for (const { name } of this.sides.filter((side) => side.brain === old)) this.#choices[name] = { ...this.#choices[name], brain };
    return this.describe();
  }

  get value() {
    const seed = Math.max(0, Math.min(Math.floor(this.#seed.valueAsNumber) || 0, Number.MAX_SAFE_INTEGER));
    this.#seed.value = String(seed);
    return { scenario: this.#scenario.value, seed, settings: this.#settings.value, sides: structuredClone(this.#choices) };
  }

  /** Asks what the sides are now. */
  async describe() {
    const { value } = this;
    update(this.#summary, withCode(library.catalog.scenarios.find((entry) => entry.name === value.scenario)?.summary ?? ""));
    const sides = await call("describe", value);
    if (JSON.stringify(value) !== JSON.stringify(this.value)) return;
    this.sides = sides;
    this.#settings.placeholder = `As in the scenario's file, say\n${this.sides.at(-1)?.name}.count = 8`;
    this.#showSides();
  }

  #showSides() {
    update(this.#cast, this.sides.map((side) => {
      const [brain, tactic] = ["brain", "tactic"].map((part) => element("select", { "data-side": side.name, "data-part": part, "aria-label": `${side.name} ${part}` }));
      const isOptional = side.seats.length === 0 || this.#choices[side.name]?.brain;
      offerFiles(brain, library.brainsFor(side.role), side.brain ?? "", isOptional ? [["", "as in the scenario"]] : []);
      offer(tactic, side.tactics);
      const title = element("h3", "", side.name, side.seats.length > 0 && element("small", "", counted(side.seats.length, "seat")));
      return element("section", { "data-key": side.name }, title, field("Brain", brain), side.tactics.length > 1 && field("Tactic", tactic));
    }));
    for (const select of this.#cast.querySelectorAll("select")) {
      const side = this.sides.find(({ name }) => name === select.dataset.side);
      select.value = (select.dataset.part === "brain" ? side?.brain : side?.tactic) ?? "";
    }
  }
}
