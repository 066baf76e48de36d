// Turns senses by name into the numbers that the module takes. A name that is missing is an error, since it may be misspelt.

import { SparrerError } from "./module.js";

/** @typedef {{name: string, type: string}} Row */
/** @typedef {{sensors: Row[], kinds: {name: string, fields: Row[]}[], lists: {name: string, of: string}[]}} RoleTable */

/** Shared by all roles. Its numbers are copied into the module at once. */
const packed = { numbers: new Float64Array(256), count: 0 };

/** @param {number} value */
function add(value) {
  if (packed.count === packed.numbers.length) {
    const longer = new Float64Array(2 * packed.count);
    longer.set(packed.numbers);
    packed.numbers = longer;
  }
  packed.numbers[packed.count++] = value;
}

/** @type {(holder: any, name: string, within: string) => void} */
function addValue(holder, name, within) {
  const value = holder[name];
  if (typeof value === "number") add(value);
  else if (typeof value === "boolean") add(Number(value));
  else if (value === null) add(NaN);
  else throw new SparrerError(`\`${within}${within && "."}${name}\` must be a number, a bool or null, but is ${value === undefined ? "missing" : typeof value}`);
}

/** @type {(thing: any, fields: string[], name: string) => void} */
function addThing(thing, fields, name) {
  if (typeof thing !== "object" || thing === null) throw new SparrerError(`\`${name}\` needs an object with ${fields.join(", ")}, but has ${thing}`);
  for (const field of fields) addValue(thing, field, name);
}

/** @param {RoleTable} role Gives what packs that role's senses. */
export function packer({ sensors, kinds, lists }) {
  const fieldsOf = new Map(kinds.map(({ name, fields }) => [name, ["id", ...fields.map((field) => field.name)]]));
  const named = sensors.map(({ name, type }) => ({ name, fields: fieldsOf.get(type) }));
  const listed = lists.map(({ name, of }) => ({ name, fields: fieldsOf.get(of) ?? [] }));
  return (/** @type {any} */ senses) => {
    if (typeof senses !== "object" || senses === null || Array.isArray(senses)) throw new SparrerError("senses are an object, or a Float64Array");
    packed.count = 0;
    for (const { name, fields } of named) {
      if (!fields) addValue(senses, name, "");
      else if (senses[name] === null) fields.forEach(() => add(NaN));
      else addThing(senses[name], fields, name);
    }
    for (const { name, fields } of listed) {
      const items = senses[name];
      if (!Array.isArray(items)) throw new SparrerError(`the list \`${name}\` must be an array`);
      add(items.length);
      for (const item of items) addThing(item, fields, name);
    }
    return packed.numbers.subarray(0, packed.count);
  };
}
