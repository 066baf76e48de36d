// One character's running brain. What a game calls at every update goes straight to the module, and all else through `call`.

import { wideAt } from "./brain.js";
import { Commands } from "./commands.js";
import { Handle, NONE, SparrerError, answer, cText, call, check, inboxFor, indexOf, runtime, textAt, whole } from "./module.js";

/** @import * as Types from "../sparrer.d.ts" */
/** @import {Brain} from "./brain.js" */

const STATUSES = ["active", "completed", "failed"];
const AUDIENCES = /** @type {const} */ (["wingmen", "leader", "team"]);
const [ORDER_BYTES, SCORE_BYTES, ARGUMENTS] = [80, 16, 8];

/** @type {<T>(bytes: number, read: (pointer: number) => T) => T[]} The items that the last call has lent. */
function lent(bytes, read) {
  const [first, count] = runtime.words.subarray(runtime.out >>> 2, (runtime.out >>> 2) + 2);
  return Array.from({ length: count }, (_, index) => read(first + index * bytes));
}

/** @param {number | bigint} seed */
function wideSeed(seed) {
  const isWhole = typeof seed === "bigint" || Number.isSafeInteger(seed);
  if (!isWhole || seed < 0 || seed >= 2n ** 64n) throw new SparrerError(`a seed must be a whole number from 0 and below 2^64, not ${seed}`);
  return BigInt(seed);
}

/** @implements {Omit<Types.Agent, "brain">} */
export class Agent extends Handle {
  #brain;
  #commands = new Commands();
  /** @type {Commands | undefined} */
  #imagined;
  #isTracing = false;

  /**
   * @param {Brain} brain
   * @param {{seed?: number | bigint, seat?: number, side?: string}} [options]
   * @param {Uint8Array} [saved]
   */
  constructor(brain, { seed = 0, seat = 0, side = "" } = {}, saved = undefined) {
    if (saved) call("sparrer_agent_restore", Handle.pointer(brain, "brain"), saved, saved.length, runtime.out);
    else call("sparrer_agent_new", Handle.pointer(brain, "brain"), wideSeed(seed), whole(seat, "seat"), cText(side, "side"), runtime.out);
    super("agent");
    this.#brain = brain;
  }

  /** @type {(brain: Brain, saved: string) => Agent} */
  static restore = (brain, saved) => new Agent(brain, {}, cText(saved, "saved").subarray(0, -1));

  get #pointer() {
    return Handle.pointer(this, "agent");
  }

  get brain() {
    return this.#brain;
  }

  set brain(brain) {
    call("sparrer_agent_set_brain", this.#pointer, Handle.pointer(brain, "brain"));
    this.#brain = brain;
  }

  /** @param {object} senses Puts them into the inbox, and gives their count. */
  #put(senses) {
    const numbers = senses instanceof Float64Array ? senses : this.#brain.pack(senses);
    const inbox = inboxFor(numbers.length);
    runtime.numbers.set(numbers, inbox >>> 3);
    return numbers.length;
  }

  /** @param {object} senses */
  update(senses) {
    const count = this.#put(senses);
    check(runtime.exports.sparrer_agent_update(this.#pointer, runtime.inbox, count, runtime.out));
    return this.#commands.read(this.#brain.actions);
  }

  /** @type {Types.Agent["report"]} */
  report(command, status) {
    check(runtime.exports.sparrer_agent_report(this.#pointer, whole(command, "command"), indexOf(STATUSES, status)));
  }

  /** @type {Types.Agent["imagine"]} */
  imagine(contact, senses, leader) {
    const count = this.#put(senses);
    check(runtime.exports.sparrer_agent_imagine(this.#pointer, whole(contact, "contact"), leader == null ? -1 : whole(leader, "leader"), runtime.inbox, count, runtime.out));
    return (this.#imagined ??= new Commands()).read(this.#brain.actions);
  }

  /** @type {Types.Agent["reportImagined"]} */
  reportImagined(contact, command, status) {
    check(runtime.exports.sparrer_agent_report_imagined(this.#pointer, whole(contact, "contact"), whole(command, "command"), indexOf(STATUSES, status)));
  }

  get orders() {
    call("sparrer_agent_orders", this.#pointer, runtime.out);
    const { words, numbers } = runtime;
    return lent(ORDER_BYTES, (at) => ({
      signature: wideAt(at),
      to: AUDIENCES[words[(at >>> 2) + 2]],
      sender: words[(at >>> 2) + 3],
      arguments: [...numbers.subarray((at >>> 3) + 2, (at >>> 3) + 2 + ARGUMENTS)],
    }));
  }

  /** @param {Types.Order} order */
  hear(order) {
    if (!Number.isSafeInteger(order?.signature) || !(order.arguments?.length <= ARGUMENTS)) {
      throw new SparrerError(`an order needs a signature, and up to ${ARGUMENTS} arguments`);
    }
    const { words, numbers, out } = runtime;
    words.set([order.signature % 2 ** 32, Math.floor(order.signature / 2 ** 32), indexOf(AUDIENCES, order.to), whole(order.sender, "sender")], out >>> 2);
    numbers.fill(0, (out >>> 3) + 2, (out >>> 3) + 2 + ARGUMENTS).set(order.arguments, (out >>> 3) + 2);
    call("sparrer_agent_hear", this.#pointer, out);
  }

  retire() {
    call("sparrer_agent_retire", this.#pointer);
  }

  /** @param {number} periods */
  setClock(periods) {
    check(runtime.exports.sparrer_agent_set_clock(this.#pointer, whole(periods, "periods")));
  }

  /** @param {string} name */
  setTactic(name) {
    call("sparrer_agent_set_tactic", this.#pointer, cText(name, "name"));
  }

  /** @type {Types.Agent["setParam"]} */
  setParam(name, value) {
    call("sparrer_agent_set_param", this.#pointer, cText(name, "name"), Number(value));
  }

  /** @param {string} name */
  getParam(name) {
    call("sparrer_agent_param", this.#pointer, cText(name, "name"), runtime.out);
    return runtime.numbers[runtime.out >>> 3];
  }

  /** @param {number} at */
  #scoreAt(at) {
    const item = runtime.words[(at >>> 2) + 1];
    return { name: this.#brain.goals[runtime.words[at >>> 2]], item: item === NONE ? null : item, desire: runtime.numbers[(at >>> 3) + 1] };
  }

  get goal() {
    check(runtime.exports.sparrer_agent_goal(this.#pointer, runtime.out));
    return answer() === NONE ? null : this.#scoreAt(runtime.out);
  }

  get scores() {
    call("sparrer_agent_scores", this.#pointer, runtime.out);
    return lent(SCORE_BYTES, (at) => this.#scoreAt(at));
  }

  get isTracing() {
    return this.#isTracing;
  }

  set isTracing(isOn) {
    call("sparrer_agent_set_tracing", this.#pointer, isOn ? 1 : 0);
    this.#isTracing = Boolean(isOn);
  }

  /** @returns {Types.Trace} */
  trace() {
    call("sparrer_agent_trace", this.#pointer, runtime.out);
    return JSON.parse(textAt(answer()));
  }

  save() {
    call("sparrer_agent_save", this.#pointer, runtime.out);
    return textAt(answer());
  }
}

/** @param {readonly Agent[]} team */
export function deliver(team) {
  if (team.length === 0) return;
  const inbox = inboxFor(team.length);
  for (let index = 0; index < team.length; index++) runtime.words[(inbox >>> 2) + index] = Handle.pointer(team[index], "agent");
  check(runtime.exports.sparrer_deliver(inbox, team.length));
}
