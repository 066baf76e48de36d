// A loaded brain, and its names.

import { Handle, SparrerError, answer, cText, call, init, runtime, textAt } from "./module.js";
import { packer } from "./senses.js";

/** @import * as Types from "../sparrer.d.ts" */

/** @param {number} pointer That of a 64-bit whole number below 2^53. */
export const wideAt = (pointer) => runtime.words[pointer >>> 2] + runtime.words[(pointer >>> 2) + 1] * 2 ** 32;

/** @implements {Types.Brain} */
export class Brain extends Handle {
  /** @param {string | ArrayBuffer | Uint8Array} exported */
  static async load(exported) {
    const bytes = typeof exported === "string" ? new TextEncoder().encode(exported) : exported instanceof ArrayBuffer ? new Uint8Array(exported) : exported;
    if (!(bytes instanceof Uint8Array)) throw new SparrerError("a brain is loaded from an export's text or bytes");
    await init();
    return new Brain(bytes);
  }

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    call("sparrer_brain_load", bytes, bytes.length, runtime.out);
    super("brain");
    const { role } = JSON.parse(new TextDecoder().decode(bytes));
    this.period = Number(role.period);
    this.pack = packer(role);
    this.sensors = this.#names(0);
    this.lists = this.#names(1);
    this.actions = this.#names(2);
    this.goals = this.#names(3);
    this.params = this.#names(4);
    this.tactics = this.#names(5);
    this.orders = this.#names(6);
  }

  /** @param {number} of A `SparrerNamed`. */
  #names(of) {
    /** @type {string[]} */
    const names = [];
    for (;;) {
      call("sparrer_brain_name", Handle.pointer(this, "brain"), of, names.length, runtime.out);
      if (answer() === 0) return names;
      names.push(textAt(answer()));
    }
  }

  /** @param {string} order */
  signature(order) {
    call("sparrer_brain_signature", Handle.pointer(this, "brain"), cText(order, "order"), runtime.out);
    return wideAt(runtime.out);
  }
}
