// A workbench in Chromium, as a user meets it. Every wait is for a state, never for a time, and any word on the console fails the test.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desk, drawn, faultsOf, launch, loaded } from "./harness.js";

/** @import {Browser, Page} from "playwright-core" */

/** @type {Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** A browser of its own, which lacks what Safari 16 lacks. */
async function newContext() {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  context.setDefaultTimeout(90_000);
  await context.addInitScript(() => {
    const lacks = [[Element.prototype, "checkVisibility"], [CanvasRenderingContext2D.prototype, "reset"], [HTMLSelectElement.prototype, "showPicker"],
      [Object, "groupBy"], [Map, "groupBy"], [Promise, "withResolvers"], [AbortSignal, "any"], [window, "requestIdleCallback"],
      ...["map", "filter", "forEach", "some", "every", "find", "reduce", "flatMap", "toArray"].map((name) => [Iterator.prototype, name])];
    lacks.forEach(([holder, name]) => delete holder[name]);
    // CodeMirror draws only the lines in sight, and this is how it finds its own view.
    globalThis.valueIn = (box) => box.value ?? box.cmTile.root.view.state.doc.toString();
  });
  return context;
}

export const newPage = async () => (await newContext()).newPage();

export const WOLF = `# Circles until the herd is near.
role wolf

param pounce = 1 in 0 .. 4 # how much it wants to
tactic lazy { pounce = 0 }
memory closest = 999 px next min(closest, herd.range)

goal circle { desire 1; resume; do steer(herd.bearing + 20 deg) }
goal chase {
    when time > 20 tick
    desire pounce * 100 px / herd.range
    do steer(herd.bearing)
}
`;

/** @param {Page} page */
export function user(page) {
  /** @param {string} label */
  const control = (label) => page.getByLabel(label, { exact: true }).filter({ visible: true });
  return {
    page,
    control,
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** @param {string} name */
    tab: (name) => page.getByRole("tab", { name, exact: true }).click(),
    /** @type {(selector: string, hasText: string | RegExp) => Promise<void>} */
    sees: (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor(),
    /** @type {(label: string, value: string) => Promise<void>} */
    choose: async (label, value) => void (await control(label).selectOption(value)),
    time: async () => {
      await drawn(page);
      return Number(await control("Time").inputValue());
    },
    map: async (index = 0) => {
      await drawn(page);
      return control("Map").nth(index).evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
    },
    /** @type {(label: string, value: string) => Promise<void>} Waits until a control holds this. */
    holds: async (label, value) => {
      await control(label).waitFor();
      await page.waitForFunction(([box, wanted]) => globalThis.valueIn(box) === wanted, [await control(label).elementHandle(), value]);
    },
    /** @type {(accepts: boolean, act: () => Promise<unknown>) => Promise<string>} Gives the question that this leads to. */
    answers: async (accepts, act) => {
      const asked = page.waitForEvent("dialog").then((dialog) => (accepts ? dialog.accept() : dialog.dismiss()).then(() => dialog.message()));
      return (await Promise.all([asked, act()]))[0];
    },
    /** @param {string} digest Waits until the chosen future ends with this digest. */
    endsAs: (digest) => page.locator(".digest", { hasText: digest }).waitFor({ state: "attached" }),
  };
}

/**
 * @typedef {object} Stagehands
 * @property {Desk} desk
 * @property {(signal?: NodeJS.Signals) => Promise<unknown>} stopServer
 * @property {(port: "the same port" | "another port") => Promise<void>} startServer
 * @property {(inAnotherBrowser?: boolean) => Promise<ReturnType<typeof user>>} openTab At the address that was printed last.
 */

/** @type {(name: string, prepare: (desk: Desk) => string, use: (tools: ReturnType<typeof user> & Stagehands) => Promise<void>) => void} */
export function scene(name, prepare, use) {
  test(name, async () => {
    const desk = new Desk();
    desk.write("wolf.spar", WOLF.replaceAll("\n", "\r\n"));
    desk.write("small.toml", 'world = "hunt"\ntick_limit = 400\nwolf.brain = "wolf.spar"\nsheep.count = 12\n');
    desk.write("short.toml", 'world = "air"\nduration_s = 420\n');
    const [opens, contexts, faults] = [prepare(desk), [await newContext()], /** @type {string[][]} */ ([])];
    let [server, wasStopped] = [await desk.serve(opens), false];
    const openTab = async (inAnotherBrowser = false) => {
      if (inAnotherBrowser) contexts.push(await newContext());
      const page = await contexts[inAnotherBrowser ? contexts.length - 1 : 0].newPage();
      const { origin } = new URL(server.url);
      faults.push(faultsOf(page, (url) => url.startsWith(`${origin}/`)));
      await page.goto(server.url);
      await loaded(page);
      return user(page);
    };
    /** @type {Stagehands["stopServer"]} */
    const stopServer = (signal) => {
      wasStopped = true;
      return server.stop(signal);
    };
    /** @type {Stagehands["startServer"]} */
    const startServer = async (port) => void (server = await desk.serve(opens, port === "the same port" ? new URL(server.url).port : "0"));
    try {
      const tools = await openTab();
      await use({ ...tools, desk, openTab, stopServer, startServer });
      for (const page of contexts.flatMap((context) => context.pages())) {
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight), "the page scrolls");
        assert.deepEqual(await page.locator(".notice.error").allTextContents(), []);
      }
    } finally {
      const seen = faults.flat().filter((fault) => !(wasStopped && fault.startsWith("Failed to load resource")));
      await Promise.all(contexts.map((context) => context.close()));
      await server.stop();
      desk.remove();
      assert.deepEqual(seen, []);
    }
  });
}
