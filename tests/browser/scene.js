// A workbench in Chromium, as a user meets it. Every wait is for a state, never for a time, and any word on the console fails the test.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Desk, drawn, faultsOf, launch, loaded } from "./harness.js";

/** @import {Browser, Page} from "playwright-core" */

/** @type {Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

export const newPage = () => browser.newPage({ viewport: { width: 1280, height: 800 } });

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
    time: async () => Number(await control("Time").inputValue()),
    map: async (index = 0) => {
      await drawn(page);
      return control("Map").nth(index).evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
    },
    /** @param {string} digest Waits until the chosen future ends with this digest. */
    endsAs: (digest) => page.locator(".digest", { hasText: digest }).waitFor({ state: "attached" }),
  };
}

/** @type {(name: string, prepare: (desk: Desk) => string, use: (tools: ReturnType<typeof user> & {desk: Desk}) => Promise<void>) => void} */
export function scene(name, prepare, use) {
  test(name, async () => {
    const desk = new Desk();
    desk.write("wolf.spar", WOLF.replaceAll("\n", "\r\n"));
    desk.write("small.toml", 'world = "hunt"\ntick_limit = 400\nwolf.brain = "wolf.spar"\nsheep.count = 12\n');
    desk.write("short.toml", 'world = "air"\nduration_s = 420\n');
    const [server, page] = await Promise.all([desk.serve(prepare(desk)), newPage()]);
    const faults = faultsOf(page, (url) => url.startsWith(server.url));
    page.setDefaultTimeout(90_000);
    try {
      await page.goto(server.url);
      await loaded(page);
      await use({ ...user(page), desk });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight), "the page scrolls");
      assert.deepEqual(await page.locator(".notice.error").allTextContents(), []);
    } finally {
      const seen = [...faults];
      await page.close();
      await server.stop();
      desk.remove();
      assert.deepEqual(seen, []);
    }
  });
}
