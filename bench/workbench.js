// Measures the workbench in Chromium, and prints rows for the table in docs/figures.md.
// Start it with `bench/run workbench`.

import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { Desk, drawn, launch, loaded, scrubTo } from "../tests/browser/harness.js";

/** @import {Page} from "playwright-core" */

const ROUNDS = 3;
const MILLISECONDS = 4000;
/** In both fights missiles are in the air from about here on, and nearly everyone is still flying. */
const THICK_OF_THE_FIGHT = 330;
const EMPTY_PAGE = `data:text/html,<div>.</div><script>(function move(time) {
  document.querySelector("div").style.marginLeft = time / 10 % 500 + "px"; requestAnimationFrame(move) })(0)</script>`;

const [desk, browser] = [new Desk("target/release/sparrer"), await launch()];
/** @param {string[]} cells */
const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);
/** @param {number[]} values */
const median = (values) => values.toSorted((one, other) => one - other)[Math.floor(values.length / 2)];

/** @type {<T>(opens: string, viewport: {width: number, height: number}, use: (page: Page) => Promise<T>) => Promise<T>} */
async function withPage(opens, viewport, use) {
  const [server, page] = [/^(data|file):/.test(opens) ? null : await desk.serve(opens), await browser.newPage({ viewport })];
  page.setDefaultTimeout(120_000);
  await page.addInitScript(() => {
    const tasks = /** @type {number[]} */ ([]);
    Object.assign(window, { tasks });
    new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" });
  });
  try {
    await page.goto(server?.url ?? opens);
    if (server) await loaded(page);
    return await use(page);
  } finally {
    await page.close();
    await server?.stop();
  }
}

/** @param {Page} page */
const framesPerSecond = (page) => page.evaluate((length) => new Promise((done) => {
  const began = performance.now();
  const count = (/** @type {number} */ frames) => {
    const elapsed = performance.now() - began;
    if (elapsed < length) requestAnimationFrame(() => count(frames + 1));
    else done((1000 * frames) / elapsed);
  };
  count(0);
}), MILLISECONDS);

/** @param {{width: number, height: number}} viewport */
async function frameRates(viewport) {
  /** @param {number} count */
  const fight = (count) => {
    desk.write("fight.toml", `world = "air"\nred.count = ${count}\nblue.count = ${count}\n`);
    return withPage("fight.toml", viewport, async (page) => {
      await scrubTo(page, THICK_OF_THE_FIGHT);
      await page.locator(".play:visible").click();
      return framesPerSecond(page);
    });
  };
  const rounds = /** @type {number[][]} */ ([]);
  while (rounds.length < ROUNDS) rounds.push([await withPage(EMPTY_PAGE, viewport, framesPerSecond), await fight(4), await fight(100)]);
  const [empty, small, large] = [0, 1, 2].map((column) => median(rounds.map((round) => round[column])));
  const size = `${viewport.width} x ${viewport.height}`;
  row(`The workbench's frame rate at 4 v 4, against an empty animated page, at ${size}`, (small / empty).toFixed(2), `${small.toFixed(1)} and ${empty.toFixed(1)} a second`);
  row(`At 100 v 100, against 4 v 4, at ${size}`, (large / small).toFixed(2), `${large.toFixed(1)} and ${small.toFixed(1)} a second`);
}

/** @type {(what: string, opens: string, use: (page: Page) => Promise<unknown>) => Promise<void>} */
async function longestTask(what, opens, use) {
  const rounds = /** @type {number[]} */ ([]);
  while (rounds.length < ROUNDS) {
    rounds.push(await withPage(opens, { width: 1280, height: 800 }, async (page) => {
      await use(page);
      await drawn(page);
      // A planted task shows that long ones are really reported.
      await page.evaluate(() => setTimeout(() => { for (const end = performance.now() + 60; performance.now() < end;); }));
      await page.waitForTimeout(300);
      const tasks = await page.evaluate(() => /** @type {number[]} */ (Reflect.get(window, "tasks")));
      if (!((tasks.pop() ?? 0) >= 59)) throw new Error("the browser does not report long tasks");
      return Math.max(0, ...tasks);
    }));
  }
  const shown = (/** @type {number} */ longest) => (longest ? `${longest.toFixed(0)} ms` : "under 50 ms");
  row(`The longest main-thread task in opening ${what}`, shown(Math.max(...rounds)), `in each round: ${rounds.map(shown).join(", ")}`);
}

/**
 * An angle with exactly this many nodes, which must be odd.
 * @type {(nodes: number) => string}
 */
function program(nodes) {
  if (nodes === 1) return "herd.bearing";
  const left = 2 * Math.floor((nodes - 1) / 4) + 1;
  return `${["min", "max", "dist"][nodes % 3]}(${program(left)},${nodes > 7 ? "\n" : " "}${program(nodes - 1 - left)})`;
}

async function openings() {
  desk.write("away.spar", "role wolf\ndo steer(pi)");
  const { ticks } = desk.run("run", "hunt", "--brain", "away.spar", "--record", "long.jsonl", "--record", "long.html");
  await longestTask(`a ${ticks}-tick replay in the workbench`, "long.jsonl", (page) => scrubTo(page, ticks));
  await longestTask("it as an HTML replay", pathToFileURL(desk.path("long.html")).href, (page) => scrubTo(page, ticks));
  desk.write("large.spar", `role wolf\ndo steer(${program(5001)})`);
  desk.write("large.toml", 'world = "hunt"\nwolf.brain = "large.spar"\n');
  await longestTask("a 5001-node program, with its terms and in the editor", "large.toml", async (page) => {
    await page.locator(".step .term").first().waitFor();
    await page.getByRole("tab", { name: "Brain" }).click();
    await page.locator(".cm-content .call").first().waitFor();
  });
}

async function abandonedTabs() {
  const server = await desk.serve("air");
  /** @type {(name: string, question: object) => Promise<any>} */
  const call = async (name, question) => {
    const response = await fetch(Object.assign(new URL(server.url), { pathname: `/api/${name}` }), { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(question) });
    return (await response.json()).answer;
  };
  const megabytes = [];
  for (let seed = 1; seed <= 200; seed += 1) {
    const run = await call("run/start", { scenario: "air", seed });
    while (!(await call("run/frames", { run, frame: 1e6 })).about.is_complete);
    if (seed === 40 || seed === 200) megabytes.push(Number(execFileSync("ps", ["-o", "rss=", "-p", String(server.pid)])) / 1000);
  }
  await server.stop();
  row("The server's memory after 200 abandoned runs, against 40", `${(megabytes[1] / megabytes[0]).toFixed(2)} times as much`, megabytes.map((size) => `${size.toFixed(0)} MB`).reverse().join(" and "));
}

try {
  await frameRates({ width: 1280, height: 800 });
  await frameRates({ width: 1920, height: 1080 });
  await openings();
  await abandonedTabs();
} finally {
  await browser.close();
  desk.remove();
}
