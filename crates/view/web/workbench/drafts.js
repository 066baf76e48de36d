// Keeps what has not been saved. The server holds it, so that it outlasts this tab and this port; until the server has it, the browser does.

import { CutOff, call, connection, library, oneAtATime, token } from "sparrer/workbench/api";
import { notify } from "sparrer/workbench/widgets";

/** @typedef {{key: string, at: number, value: any}} Entry A value of null removes it. */

/** One port may serve one folder today and another tomorrow. */
const PREFIX = `sparrer ${library.catalog.id} `;

/** @type {Map<string, Entry>} */
const entries = new Map();
/** @type {Map<string, Entry>} */
const unsent = new Map();
/** @type {((key: string) => void)[]} */
const watchers = [];
const otherTabs = new BroadcastChannel(PREFIX);
let [browserKeepsAll, isMoving, hasWarned] = [true, false, false];

/** @type {<T>(use: () => T) => T | undefined} A browser's storage may be full, or switched off. */
function ifStorageWorks(use) {
  try {
    return use();
  } catch {
    browserKeepsAll = false;
  }
}

/** @param {Entry} entry */
function takeIfNewer(entry) {
  if (entry.at <= (entries.get(entry.key)?.at ?? 0)) return;
  entries.set(entry.key, entry);
  watchers.forEach((watcher) => watcher(entry.key));
}

const send = oneAtATime(async () => {
  for (const entry of [...unsent.values()]) {
    try {
      await call("drafts/keep", entry);
    } catch (error) {
      if (error instanceof CutOff) return;
      if (!hasWarned) notify(`Unsaved work is kept only in this browser: ${/** @type {Error} */ (error).message}.`);
      hasWarned = true;
      continue;
    }
    if (unsent.get(entry.key) === entry) unsent.delete(entry.key);
    ifStorageWorks(() => localStorage.getItem(PREFIX + entry.key) === JSON.stringify(entry) && localStorage.removeItem(PREFIX + entry.key));
  }
});

const fetchAll = async () => (await call("drafts/list")).forEach(takeIfNewer);

/** All tabs share these. */
export const drafts = {
  /** @param {string} key */
  get: (key) => structuredClone(entries.get(key)?.value ?? undefined),

  /** @param {string} prefix Gives what follows it in each key. */
  namesAfter: (prefix) => [...entries.values()].filter(({ key, value }) => value && key.startsWith(prefix)).map(({ key }) => key.slice(prefix.length)),

  /** @type {(key: string, value: unknown) => void} */
  set(key, value) {
    const [old, text] = [entries.get(key), JSON.stringify(value)];
    if (text === JSON.stringify(old?.value ?? null)) return;
    const entry = { key, at: Math.max(Date.now(), (old?.at ?? 0) + 1), value: JSON.parse(text) };
    entries.set(key, entry);
    unsent.set(key, entry);
    ifStorageWorks(() => localStorage.setItem(PREFIX + key, JSON.stringify(entry)));
    otherTabs.postMessage({ entry });
    send();
  },

  /** @param {(key: string) => void} watcher Hears of what another tab has changed. */
  watch: (watcher) => void watchers.push(watcher),
};

/** These last through a reload, and no other tab sees them. */
export const ofThisTab = {
  /** @type {(key: string) => any} */
  get: (key) => ifStorageWorks(() => JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? undefined),
  /** @type {(key: string, value: unknown) => void} */
  set: (key, value) => ifStorageWorks(() => sessionStorage.setItem(PREFIX + key, JSON.stringify(value))),
};

/** Each tab has its own forms. A new one begins with what was typed last in any. */
export const forms = {
  /** @param {string} key */
  get: (key) => ofThisTab.get(key) ?? drafts.get(key),
  /** @type {(key: string, value: unknown) => void} */
  set(key, value) {
    ofThisTab.set(key, value);
    drafts.set(key, value);
  },
};

/**
 * Puts back what these controls held, and keeps what they hold from now on.
 * @param {string} key
 * @param {Record<string, HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>} controls
 */
export function keepControls(key, controls) {
  const [kept, named] = [forms.get(key) ?? {}, Object.entries(controls)];
  for (const [name, control] of named) {
    const isOnOffer = !(control instanceof HTMLSelectElement) || [...control.options].some((option) => option.value === kept[name]);
    if (name in kept && isOnOffer) control.value = kept[name];
    control.addEventListener("input", () => forms.set(key, Object.fromEntries(named.map(([name, { value }]) => [name, value]))));
  }
}

/** @param {() => boolean} wouldLoseWork */
export const askBeforeLeaving = (wouldLoseWork) => addEventListener("beforeunload", (event) => !isMoving && wouldLoseWork() && event.preventDefault());

await fetchAll();
for (const [name, text] of ifStorageWorks(() => Object.entries(localStorage)) ?? []) {
  /** @type {Entry | undefined} */
  const entry = name.startsWith(PREFIX) ? ifStorageWorks(() => JSON.parse(text)) : undefined;
  if (!entry) continue;
  takeIfNewer(entry);
  unsent.set(entry.key, entry);
}
send();
connection.watchers.push(() => connection.isCutOff || send());
addEventListener("focus", fetchAll);
askBeforeLeaving(() => unsent.size > 0 && (connection.isCutOff || !browserKeepsAll));

// After a restart on the same port, the first tab with the new token brings the old ones along.
otherTabs.addEventListener("message", ({ data }) => {
  if (data.entry) return takeIfNewer(data.entry);
  if (data.token === token) return;
  isMoving = browserKeepsAll;
  location.replace(`/?${new URLSearchParams({ token: data.token })}${location.hash}`);
});
otherTabs.postMessage({ token });
