// The form that chooses a scenario, each side's brain and tactic, a seed and other settings. What it holds is kept for each scenario.

import { element, update } from "sparrer/dom";
import { call, library } from "sparrer/workbench/api";
import { forms } from "sparrer/workbench/drafts";
import { button, counted, field, hint, offer, offerFiles, section, withCode } from "sparrer/workbench/widgets";

/** @typedef {{name: string, role: string, others: string[], controls: import("sparrer/workbench/game").Controls, has_rules: boolean, is_mission: boolean, trainees_seat: string | null, seats: string[], brain: string | null, tactic: string, tactics: string[], draws: {brain: boolean, tactic: boolean}}} Side Or a seat that is cast alone. */
/** @typedef {Record<string, {brain?: string, tactic?: string}>} Choices What differs from the scenario, by side or seat. */
/** @typedef {{scenario: string, seed: number, settings: string, sides: Choices}} Staging */

/** @param {Staging} staging */
const inOrder = ({ scenario, seed, settings, sides }) =>
  JSON.stringify([scenario, seed, settings, Object.keys(sides).toSorted().map((name) => [name, sides[name].brain, sides[name].tactic])]);

/** @type {[string, string][]} */
const [DRAWN, AS_WRITTEN] = [["", "drawn by the seed"], ["", "as in the scenario"]];

/** @type {(side: Side, part: "brain" | "tactic") => string} What one seed drew is nobody's choice. */
const chosen = (side, part) => (side.draws[part] ? "" : (side[part] ?? ""));

export class StagingForm {
  /** @type {Side[]} */
  sides = [];
  /** @type {(() => void)[]} They hear when the sides may have changed. */
  watchers = [];
  /** @type {Choices} */
  #choices = {};
  #scenario = element("select");
  #summary = hint();
  #seed = element("input", { type: "number", min: 0, max: Number.MAX_SAFE_INTEGER, "aria-label": "Seed" });
  #settings = element("textarea", { rows: 3, spellcheck: "false", class: "mono", "aria-label": "Other settings" });
  #cast = element("div");

  /**
   * @param {string} name Tells it from the page's other such form.
   * @param {() => void} onChange
   */
  constructor(name, onChange, scenario = library.catalog.opening.scenario ?? library.catalog.usual_scenario) {
    this.name = name;
    /** @param {() => void} change */
    const changing = (change) => () => {
      change();
      this.#keep();
      onChange();
    };
    const another = button("Random", changing(() => this.reseed()));
    this.uncast = button("Use the scenario's own cast", changing(() => (this.#choices = {})), "link");
    this.element = element("div", "form", field("Scenario", this.#scenario), this.#summary, field("Seed", element("span", "row", this.#seed, another)),
      this.#cast, this.uncast, section("Other settings", this.#settings));
    this.#load(scenario);
    library.watchers.push(() => offerFiles(this.#scenario, library.catalog.scenarios, this.#scenario.value), () => this.#showSides());
    for (const box of [this.#seed, this.#settings]) box.addEventListener("input", () => this.#keep());
    this.element.addEventListener("change", ({ target }) => {
      if (target === this.#scenario) this.#load(this.#scenario.value);
      if (target instanceof HTMLSelectElement && target.dataset.side) {
        const { side, part } = target.dataset;
        const value = target.value || undefined;
        /** @type {Choices[string]} */
        const choice = (this.#choices[side] = part === "brain" ? { brain: value } : { ...this.#choices[side], tactic: value });
        if (!choice.brain && !choice.tactic) delete this.#choices[side];
        this.#keep();
      }
      onChange();
    });
  }

  reseed() {
    this.#seed.value = String(Math.floor(Math.random() * 100000));
    this.#keep();
  }

  /** @returns {Staging} */
  get value() {
    const seed = Math.max(0, Math.min(Math.floor(this.#seed.valueAsNumber) || 0, Number.MAX_SAFE_INTEGER));
    return { scenario: this.#scenario.value, seed, settings: this.#settings.value, sides: structuredClone(this.#choices) };
  }

  /** @param {Staging} staging */
  says(staging) {
    return inOrder(staging) === inOrder(this.value);
  }

  /** @param {Staging} staging All but its settings, which may have been typed over since. */
  show({ scenario, seed, sides }) {
    if (scenario !== this.#scenario.value) this.#load(scenario);
    if (this.says({ ...this.value, seed, sides })) return;
    [this.#seed.value, this.#choices] = [String(seed), structuredClone(sides)];
    this.#keep();
  }

  /** Asks what the sides are now. */
  async describe() {
    const { value } = this;
    if (document.activeElement !== this.#seed || this.#seed.value) this.#seed.value = String(value.seed);
    update(this.#summary, withCode(library.catalog.scenarios.find((entry) => entry.name === value.scenario)?.summary ?? ""));
    const sides = await call("describe", value);
    if (JSON.stringify([value.scenario, value.sides]) !== JSON.stringify([this.#scenario.value, this.#choices])) return;
    this.sides = sides;
    this.#settings.placeholder = `As in the scenario's file, say\n${this.sides.at(-1)?.name.split(".")[0]}.rules.brief = "time < 500 * dt"`;
    this.#showSides();
  }

  /** @param {string} scenario */
  #load(scenario) {
    const { seed = this.#seed.value || "1", settings = "", choices = {} } = forms.get(`${this.name} ${scenario}`) ?? {};
    offerFiles(this.#scenario, library.catalog.scenarios, scenario);
    [this.#seed.value, this.#settings.value, this.#choices, this.sides] = [seed, settings, choices, []];
    this.#showSides();
  }

  #keep() {
    forms.set(`${this.name} ${this.#scenario.value}`, { seed: this.#seed.value, settings: this.#settings.value, choices: this.#choices });
  }

  #showSides() {
    this.uncast.hidden = Object.keys(this.#choices).length === 0;
    update(this.#cast, this.sides.map((side) => {
      const [brain, tactic] = ["brain", "tactic"].map((part) => element("select", { "data-side": side.name, "data-part": part, "aria-label": `${side.name} ${part}` }));
      const isOptional = side.seats.length === 0 || this.#choices[side.name]?.brain;
      offerFiles(brain, [...library.brainsFor(side.role), ...side.others.map((name) => ({ name, is_built_in: true }))], chosen(side, "brain"), side.draws.brain ? [DRAWN] : isOptional ? [AS_WRITTEN] : []);
      offer(tactic, [...(side.draws.tactic ? [DRAWN] : this.#choices[side.name]?.tactic ? [AS_WRITTEN] : []), ...side.tactics]);
      const title = element("h3", "", side.name, side.seats.length > 0 && element("small", "", counted(side.seats.length, "seat")));
      return element("section", { "data-key": side.name }, title, field("Brain", brain), side.tactics.length > 1 && !side.draws.brain && field("Tactic", tactic));
    }));
    for (const select of this.#cast.querySelectorAll("select")) {
      const side = this.sides.find(({ name }) => name === select.dataset.side);
      select.value = side ? chosen(side, select.dataset.part === "brain" ? "brain" : "tactic") : "";
    }
    this.watchers.forEach((watcher) => watcher());
  }
}
