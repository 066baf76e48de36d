// The tutorial's last step: Heist's page is installed outside the checkout, and played by a script in Chromium.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { faultsOf, launch, loaded, scrubTo } from "../../tests/browser/harness.js";
import { Shell, assertQuotes, blocksOf } from "./harness.js";

test("a game against the shipped guard says why, and its recording opens in the workbench", async () => {
  const desk = new Shell();
  assertQuotes("your-game.md", "javascript", "examples/heist/match.js");
  desk.shell(`cp -r "$SOURCE"/examples/heist/. .; sparrer export evolved.spar --scenario heist.toml --out guard.json
    ${blocksOf("your-game.md", "bash")[0].replace("node serve.js", "")}`);
  const server = spawn(process.execPath, ["serve.js", "0"], { cwd: desk.folder });
  const browser = await launch();
  after(() => Promise.all([server.kill(), browser.close()]));
  const url = (await once(createInterface(server.stdout), "line"))[0].split(" ").at(-1);
  const [page, bench] = [await browser.newPage(), await browser.newPage()];
  [page, bench].forEach((tab) => tab.setDefaultTimeout(90_000));
  const faults = [page, bench].map((tab) => faultsOf(tab, (asked) => asked.includes("//127.0.0.1:")));
  const sees = (selector, hasText, tab = page) => tab.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

  // The test moves the page's clock, so the game is the same on any machine.
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  await page.goto(`${url}?seed=5`);
  await sees("#state", "Move to begin");
  await sees("#goals .running", "cut_off");
  await sees("#goals .reason", "`rival.range < close` is false");
  await page.keyboard.down("ArrowRight");
  await page.clock.runFor(1000);
  await page.keyboard.up("ArrowRight");
  await page.keyboard.press("Space");
  await sees("#state", "Paused");
  // The pointer leads the thief on, toward the guard.
  const board = await page.locator("canvas").boundingBox();
  await page.mouse.move(board.x + 0.6 * board.width, board.y + 0.6 * board.height);
  await page.mouse.down();
  await page.clock.runFor(4000);
  await page.mouse.up();
  await sees("#state", "Caught");
  await sees("#goals .running", "chase");
  await sees("#steps .active", "run(");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the recording").click()]);
  await download.saveAs(desk.path("heist.jsonl"));
  await page.getByText("New game").click();
  await sees("#state", "Move to begin");
  assert.equal(desk.run("inspect", "heist.jsonl").objects, 2);
  const thief = desk.read("heist.jsonl").split("\n").slice(1, 6).map((line) => JSON.parse(line).entities[1]);
  assert.ok(thief[4].x > thief[0].x + 1 && thief[4].y === thief[0].y, "the key has run the thief to the right");

  const workbench = await desk.serve("heist.jsonl");
  after(() => workbench.stop());
  await bench.goto(workbench.url);
  await loaded(bench);
  await scrubTo(bench, 999);
  await sees(".headline", "chase", bench);
  assert.deepEqual(faults.flat(), []);
});
