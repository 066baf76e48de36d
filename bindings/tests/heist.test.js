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
  const page = await browser.newPage();
  page.setDefaultTimeout(90_000);
  const faults = faultsOf(page, (asked) => asked.includes("//127.0.0.1:"));
  const sees = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

  await page.goto(`${url}?seed=1`);
  await sees("#state", "Move to begin");
  await sees("#goals .running", "cut_off");
  await sees("#goals .reason", "`rival.range < close` is false");
  // Held on the guard's side of the board, the pointer leads the thief to it.
  const board = await page.locator("canvas").boundingBox();
  await page.mouse.move(board.x + 0.6 * board.width, board.y + 0.5 * board.height);
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Space");
  await sees("#state", /Paused|Move to begin/);
  await page.mouse.down();
  await sees("#state", "Caught");
  await page.mouse.up();
  await sees("#goals .running", "chase");
  await sees("#steps .active", "run(");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save the recording").click()]);
  await download.saveAs(desk.path("heist.jsonl"));
  await page.getByText("New game").click();
  await sees("#state", "Move to begin");
  assert.equal(desk.run("inspect", "heist.jsonl").objects, 2);

  const workbench = await desk.serve("heist.jsonl");
  after(() => workbench.stop());
  await page.goto(workbench.url);
  await loaded(page);
  await scrubTo(page, 999);
  await sees(".headline", "chase");
  assert.deepEqual(faults, []);
});
