// Calls to the server, and the errors that it answers with.

/** @typedef {{file?: string | null, line?: number | null, column?: number | null, message: string, help?: string | null, span?: [number, number] | null, is_warning?: boolean}} Fault */
/** @typedef {{name: string, is_built_in?: boolean, summary?: string, role?: string, runs?: boolean, has_holes?: boolean, player?: string | null}} Entry */
/**
 * @typedef {object} Catalog
 * @property {string | null} folder
 * @property {string} id Tells the folder from any other.
 * @property {string} usual_scenario
 * @property {{scenario?: string, recording?: string, search?: string, link?: string}} opening
 * @property {string | null} searching
 * @property {Entry[]} scenarios
 * @property {Entry[]} brains
 * @property {Entry[]} experiments
 * @property {Entry[]} recordings
 * @property {Entry[]} searches
 * @property {string[]} trainees
 * @property {string} report_token It opens only the pages that run in a sandbox.
 * @property {{game: number, seat: string, scenario: string, seed: number}[]} unfinished_games
 */

export class Refusal extends Error {
  /** @param {Fault[]} faults */
  constructor(faults) {
    super(faults[0].message);
    this.faults = faults;
  }
}

/** The server has stopped, or has been started again with another token. */
export class CutOff extends Refusal {}

export const token = new URLSearchParams(location.search).get("token") ?? "";

export const connection = {
  isCutOff: false,
  /** @type {(() => void)[]} */
  watchers: [],
};

/**
 * @param {string} name
 * @returns {Promise<any>}
 */
export async function call(name, question = {}, outlivesPage = false) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question), keepalive: outlivesPage };
  const response = await fetch(`/api/${name}?${new URLSearchParams({ token })}`, request).catch(() => null);
  const isCutOff = !response || response.status === 403;
  if (connection.isCutOff !== (connection.isCutOff = isCutOff)) connection.watchers.forEach((watcher) => watcher());
  if (isCutOff) throw new CutOff([{ message: "the workbench's server has stopped", help: "start it again, and open the address that it prints" }]);
  if (!response.ok) throw new Refusal([{ message: await response.text() }]);
  const { ok, answer, errors } = await response.json();
  if (!ok) throw new Refusal(errors);
  return answer;
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * Makes work that runs once at a time. Asked for while it runs, it runs once more afterwards, so calls never pile up.
 * @param {() => Promise<unknown>} work
 */
export function oneAtATime(work) {
  let [isBusy, isDue] = [false, false];
  return async () => {
    isDue = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isDue) {
        isDue = false;
        await work();
      }
    } finally {
      isBusy = false;
    }
  };
}

/** What the folder holds, as of the last look. */
export const library = {
  /** @type {Catalog} */
  catalog: await call("catalog"),
  /** @type {(() => void)[]} */
  watchers: [],

  async refresh() {
    const catalog = await call("catalog");
    if (JSON.stringify(catalog) === JSON.stringify(this.catalog)) return;
    this.catalog = catalog;
    this.watchers.forEach((watcher) => watcher());
  },

  /** @param {string} role */
  brainsFor(role) {
    return this.catalog.brains.filter((brain) => brain.role === role && brain.runs);
  },
};
