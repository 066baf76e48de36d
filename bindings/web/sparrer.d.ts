// Runs a brain that `sparrer export` wrote. What Sparrer refuses throws a `SparrerError`, and changes nothing.

/** What `sparrer export --names FILE.ts` writes for a role. Without it, any name compiles. */
export interface Role {
  senses: object;
  action: { readonly name: string; readonly arguments: readonly number[] };
}

/**
 * By name, with null or NaN for what is not known. Or else as numbers, which is quicker and allocates nothing: the sensors in
 * order, and then for each list the count of its items, and those. A thing is its id, then its fields.
 */
export type Senses<R extends Role> = R["senses"] | Float64Array;
export type Status = "active" | "completed" | "failed";

/** A message between agents. It is plain data, which may be kept, or sent to a worker or another machine. */
export interface Order {
  /** Stands for its name and types. */
  signature: number;
  to: "wingmen" | "leader" | "team";
  /** The seat that sent it. */
  sender: number;
  /** There are up to eight. Those that it does not have are 0. */
  arguments: number[];
}

/** A goal, with its desire at the last update. */
export interface Score {
  name: string;
  /** The id of the thing that it is for, or the seat whose call it answers. */
  item: number | null;
  desire: number;
}

/** An update's trace, as recordings have it. */
export interface Trace {
  /** Each has its desire, or else why it was not eligible. */
  scores: { goal: string; item?: number; desire?: number; ineligible?: string }[];
  running: { goal: string; item?: number } | null;
  /** The running goal's steps, in written order. */
  tree: { step: string; depth: number; status: Status | "inactive" }[];
  phases?: string[];
  memories: [string, number][];
  [other: string]: unknown;
}

export type Point = readonly [x: number, y: number];
/** A sector reaches `half_angle` to each side of its heading. */
export type Mark = { label?: string } & (
  | { point: Point }
  | { line: readonly Point[] }
  | { polygon: readonly Point[] }
  | { circle: Point; radius: number }
  | { sector: Point; radius: number; heading: number; half_angle: number }
);

export class SparrerError extends Error {}

/** Loads the WebAssembly. `Brain.load` does so by itself, from beside this module, unless this has been called with another source. */
export function init(source?: URL | string | BufferSource | WebAssembly.Module): Promise<void>;

/** A loaded brain, which any number of agents share. */
export class Brain<R extends Role = Role> {
  private constructor();
  /** From the text or the bytes of an export. */
  static load<R extends Role = Role>(exported: string | ArrayBuffer | Uint8Array): Promise<Brain<R>>;
  /** The time between two updates of an agent, in the role's base unit. */
  readonly period: number;
  /** Each number of the senses that comes before the lists. A thing's id has the thing's name. */
  readonly sensors: readonly string[];
  readonly lists: readonly string[];
  readonly actions: readonly string[];
  readonly goals: readonly string[];
  readonly params: readonly string[];
  readonly tactics: readonly string[];
  readonly orders: readonly string[];
  /** That of the order with this name. */
  signature(order: string): number;
  /** Frees it now, and not when it is collected. Its agents go on. */
  free(): void;
}

/** One character's running brain. */
export class Agent<R extends Role = Role> {
  /**
   * The seed picks all that the brain leaves to chance. `seat` is a number that no other agent of the game has: it gives this one
   * its own `random`, and names it as an order's sender. Agents of one seed and `side` draw the same rules.
   */
  constructor(brain: Brain<R>, options?: { seed?: number | bigint; seat?: number; side?: string });
  /** It goes on exactly as the saved one would have. With a later brain for the same role, it keeps what still fits. */
  static restore<R extends Role>(brain: Brain<R>, saved: string): Agent<R>;
  /** It may be replaced by one with the same senses, actions and period. What still fits carries over. */
  brain: Brain<R>;
  /**
   * Senses, remembers and decides. Call it once in each period. An action that goes on is issued at every update.
   * The next update writes over the array and its commands.
   */
  update(senses: Senses<R>): readonly R["action"][];
  /** Says how the last update's command with this index has fared, for the next update to hear. Until then it is active. */
  report(command: number, status: Status): void;
  /**
   * For a brain with a `model`: runs that on the senses which the game supposes a contact to have, and gives its commands.
   * Its goal is that contact's `intent` at the next update. It hears the orders of the contact that is its `leader`.
   */
  imagine(contact: number, senses: Senses<R>, leader?: number | null): readonly R["action"][];
  /** As `report`, for a command that `imagine` gave. */
  reportImagined(contact: number, command: number, status: Status): void;
  /** Those that the last update sent. */
  readonly orders: Order[];
  /** Takes an order for the next update. One that its brain does not declare has no effect. */
  hear(order: Order): void;
  /** Ends its goals, as for a character that has left the game. If it comes back, it has kept its memories. */
  retire(): void;
  /** Says how many periods of the game lie before the next update. Only an agent that joins late, or skips updates, needs this. */
  setClock(periods: number): void;
  /** Gives every param its value under this tactic. */
  setTactic(name: string): void;
  /** The value is in base units, and within the param's range. */
  setParam(name: string, value: number): void;
  getParam(name: string): number;
  /** The goal that runs, if any does. */
  readonly goal: Score | null;
  /** One for each goal and item that was eligible at the last update, in written order. */
  readonly scores: Score[];
  /** From the next update on, it keeps a trace, and can be recorded. Such updates are slower. */
  isTracing: boolean;
  /** That of the last update. */
  trace(): Trace;
  /** All that it takes to go on, as one line of JSON for a saved game. */
  save(): string;
  /** Frees it now, and not when it is collected. */
  free(): void;
}

/** Lets each member hear the orders that the others have sent to it. The first leads. Call it after all have been updated. */
export function deliver(team: readonly Agent<any>[]): void;

/** Gathers a recording in memory. For each frame, add the agents that were updated, draw, and end the frame. */
export class Recorder {
  /** A brain must have been loaded. */
  constructor();
  /** Adds an agent's last update to this frame. The agent must be tracing. */
  add(agent: Agent<any>): void;
  /** Draws a thing that moves. An agent's has the agent's seat as its id. The shape is any word. */
  entity(entity: { id: number; shape: string; side?: string; x: number; y: number; heading?: number }): void;
  /** Draws a figure that lasts for this frame. */
  mark(mark: Mark): void;
  /** Notes what one entity did to another. The kind is any word. */
  event(kind: string, actor: number, target?: number): void;
  /** The time is in the role's base unit, and later than that of the last frame. */
  endFrame(time: number): void;
  /** The frames that have been ended, as the text of a `.jsonl` file. The recording can go on afterwards. */
  text(): string;
  /** Frees it now, and not when it is collected. */
  free(): void;
}
