// A game's own recording.

import { Handle, answer, cText, call, indexOf, runtime, textAt, whole } from "./module.js";

/** @import * as Types from "../sparrer.d.ts" */

const OUTLINES = ["point", "line", "polygon", "circle", "sector"];
/** @type {Record<string, string[]>} What an outline has beside its points. */
const SIZES = { circle: ["radius"], sector: ["radius", "heading", "half_angle"] };

/** @implements {Types.Recorder} */
export class Recorder extends Handle {
  constructor() {
    call("sparrer_recorder_new", runtime.out);
    super("recorder");
  }

  get #pointer() {
    return Handle.pointer(this, "recorder");
  }

  /** @param {unknown} agent */
  add(agent) {
    call("sparrer_recorder_add", this.#pointer, Handle.pointer(agent, "agent"));
  }

  /** @type {Types.Recorder["entity"]} */
  entity({ id, shape, side = "", x, y, heading = 0 }) {
    call("sparrer_recorder_entity", this.#pointer, whole(id, "id"), cText(shape, "shape"), cText(side, "side"), ...[x, y, heading].map(Number));
  }

  /** @param {Record<string, any>} mark */
  mark(mark) {
    const outline = OUTLINES.find((name) => name in mark) ?? Object.keys(mark).join();
    const numbers = Float64Array.from([mark[outline], SIZES[outline]?.map((size) => mark[size]) ?? []].flat(2));
    call("sparrer_recorder_mark", this.#pointer, indexOf(OUTLINES, outline), new Uint8Array(numbers.buffer), numbers.length, cText(mark.label ?? "", "label"));
  }

  /** @type {Types.Recorder["event"]} */
  event(kind, actor, target = actor) {
    call("sparrer_recorder_event", this.#pointer, cText(kind, "kind"), whole(actor, "actor"), whole(target, "target"));
  }

  /** @param {number} time */
  endFrame(time) {
    call("sparrer_recorder_end_frame", this.#pointer, Number(time));
  }

  text() {
    call("sparrer_recorder_text", this.#pointer, runtime.out);
    return textAt(answer());
  }
}
