// Reads the commands that a call has lent, into objects that are used again, so that a warm update allocates nothing.

import { runtime } from "./module.js";

/** @typedef {{name: string, arguments: number[]}} Command */

const COMMAND_BYTES = 72;

export class Commands {
  /** @type {Command[][]} One array for each length, since an array that shrinks and grows allocates. */
  #arrays = [];
  /** @type {Command[][]} By place, and then by action. */
  #kept = [];

  /** @param {readonly string[]} actions Their names. */
  read(actions) {
    const { words, numbers, out } = runtime;
    const count = words[(out >>> 2) + 1];
    const commands = (this.#arrays[count] ??= []);
    for (let place = 0, at = words[out >>> 2]; place < count; place++, at += COMMAND_BYTES) {
      const action = words[at >>> 2];
      const command = this.#kept[place]?.[action] ?? this.#make(place, action, actions[action], words[(at >>> 2) + 1]);
      const values = command.arguments;
      for (let index = 0; index < values.length; index++) values[index] = numbers[(at >>> 3) + 1 + index];
      commands[place] = command;
    }
    return commands;
  }

  /** @type {(place: number, action: number, name: string, count: number) => Command} */
  #make(place, action, name, count) {
    return ((this.#kept[place] ??= [])[action] = { name, arguments: Array.from({ length: count }, () => NaN) });
  }
}
