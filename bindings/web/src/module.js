// The WebAssembly module, which has the C interface, and the carrying of values into and out of its memory.

/** @typedef {Record<string, (...words: (number | bigint)[]) => number> & {memory: WebAssembly.Memory}} Exports */

export class SparrerError extends Error {
  name = "SparrerError";
}

export const NONE = 0xffffffff;
/** The largest struct that a call takes or gives. */
const OUT_BYTES = 80;

/** The module's functions, and views of its memory. `out` is where answers go, and `inbox` has `room` for so many numbers. */
export const runtime = {
  exports: /** @type {Exports} */ (/** @type {unknown} */ (null)),
  bytes: new Uint8Array(),
  words: new Uint32Array(),
  numbers: new Float64Array(),
  out: 0,
  inbox: 0,
  room: 0,
};

/** @type {Promise<void> | undefined} */
let loading;

/** @param {URL | string | BufferSource | WebAssembly.Module} source */
async function instantiate(source) {
  if (typeof source === "string" || source instanceof URL) {
    // It is not imported, so that a bundler for browsers does not look for it.
    const files = String(source).startsWith("file:") && /** @type {any} */ (globalThis).process?.getBuiltinModule("node:fs/promises");
    const response = files ? new Response(await files.readFile(new URL(source))) : await fetch(source);
    if (!response.ok) throw new SparrerError(`cannot load ${source}: the server answers ${response.status}`);
    source = await response.arrayBuffer();
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  runtime.exports = /** @type {Exports} */ ((await WebAssembly.instantiate(module)).exports);
  runtime.out = allocate(OUT_BYTES);
}

/** @param {URL | string | BufferSource | WebAssembly.Module} [source] */
export function init(source) {
  loading ??= instantiate(source ?? new URL("../sparrer.wasm", import.meta.url)).catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

/** Views of a memory that has grown are empty. */
function refresh() {
  if (runtime.words.length > 0) return;
  const { buffer } = runtime.exports.memory;
  Object.assign(runtime, { bytes: new Uint8Array(buffer), words: new Uint32Array(buffer), numbers: new Float64Array(buffer) });
}

/** @param {number} size */
function allocate(size) {
  const pointer = runtime.exports.sparrer_allocate(size) >>> 0;
  refresh();
  if (pointer === 0) throw new SparrerError(`there is no room for ${size} bytes`);
  return pointer;
}

/** @param {number} count Gives the inbox, with room for so many numbers. */
export function inboxFor(count) {
  if (count > runtime.room) {
    const inbox = allocate(2 * 8 * count);
    runtime.exports.sparrer_release(runtime.inbox, 8 * runtime.room);
    Object.assign(runtime, { inbox, room: 2 * count });
  }
  return runtime.inbox;
}

/** @param {number} result What a call gave. */
export function check(result) {
  refresh();
  if (result === 0) return;
  const message = runtime.exports.sparrer_error() >>> 0;
  refresh();
  throw new SparrerError(textAt(message));
}

/** @param {number} pointer */
export const textAt = (pointer) => new TextDecoder().decode(runtime.bytes.subarray(pointer, runtime.bytes.indexOf(0, pointer)));
/** The first word of the last answer. */
export const answer = () => runtime.words[runtime.out >>> 2];

/** @type {(name: string, ...given: (number | bigint | Uint8Array)[]) => void} Bytes are copied in for the time of the call. */
export function call(name, ...given) {
  if (!runtime.exports) throw new SparrerError("load a brain first");
  /** @type {[number, number][]} */
  const lent = [];
  try {
    const words = given.map((value) => {
      if (!(value instanceof Uint8Array)) return value;
      const pointer = allocate(value.length);
      lent.push([pointer, value.length]);
      runtime.bytes.set(value, pointer);
      return pointer;
    });
    check(runtime.exports[name](...words));
  } finally {
    lent.forEach(([pointer, size]) => runtime.exports.sparrer_release(pointer, size));
  }
}

/** @type {(text: string, name: string) => Uint8Array} */
export function cText(text, name) {
  if (typeof text !== "string") throw new SparrerError(`\`${name}\` must be a string`);
  return new TextEncoder().encode(`${text}\0`);
}

/** @type {(value: number, name: string) => number} The module would turn anything at all into one. */
export function whole(value, name) {
  if (typeof value !== "number" || value >>> 0 !== value) throw new SparrerError(`\`${name}\` must be a whole number from 0 to ${NONE}, not ${value}`);
  return value;
}

/** @type {(words: readonly string[], word: string) => number} */
export function indexOf(words, word) {
  const index = words.indexOf(word);
  if (index < 0) throw new SparrerError(`\`${word}\` is none of ${words.join(", ")}`);
  return index;
}

/** @type {FinalizationRegistry<{kind: string, pointer: number}>} */
const forgotten = new FinalizationRegistry(({ kind, pointer }) => runtime.exports[`sparrer_${kind}_free`](pointer));

/** Something that lives in the module, until it is freed or collected. */
export class Handle {
  #kind = "";
  #pointer = 0;

  /** @param {"brain" | "agent" | "recorder"} kind It takes over what the last call made. */
  constructor(kind) {
    [this.#kind, this.#pointer] = [kind, answer()];
    forgotten.register(this, { kind, pointer: this.#pointer }, this);
  }

  /** @type {(handle: unknown, kind: string) => number} A pointer to anything else would damage the module's memory. */
  static pointer(handle, kind) {
    if (!(handle instanceof Handle) || handle.#kind !== kind) throw new SparrerError(`this is no ${kind}`);
    if (handle.#pointer === 0) throw new SparrerError(`this ${kind} has been freed`);
    return handle.#pointer;
  }

  free() {
    forgotten.unregister(this);
    runtime.exports[`sparrer_${this.#kind}_free`](this.#pointer);
    this.#pointer = 0;
  }
}
