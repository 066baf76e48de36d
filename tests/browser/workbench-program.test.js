// The workbench in a game that is another program.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { loaded, scrubTo } from "./harness.js";
import { scene } from "./scene.js";

/** @param {import("./harness.js").Desk} desk */
function heist(desk) {
  cpSync("examples/heist", desk.folder, { recursive: true });
  desk.write("heist.toml", `${desk.read("heist.toml")}\n[guard]\nbrain = "guard.spar"\n`);
  return "heist.toml";
}

scene("a program's game is watched, questioned, tuned, forked and played", heist, async ({ page, desk, control, press, tab, sees, choose, endsAs }) => {
  const digest = (/** @type {string[]} */ ...flags) => desk.run("run", "heist.toml", ...flags).digest;
  await endsAs(digest());
  await scrubTo(page, 4);
  await sees(".headline", "chase");
  await choose("Agent", "thief.1");
  await sees(".why", "played by bot:old");
  await choose("Agent", "guard.1");

  await scrubTo(page, 0);
  await press("Fork");
  await tab("Tune");
  await control("close value").fill("20");
  await control("close value").blur();
  await endsAs(digest("--set", "guard.param.close=20"));
  assert.notEqual(digest("--set", "guard.param.close=20"), digest());
  await press("Keep only future A");
  await endsAs(digest());

  await tab("Setup");
  await choose("thief brain", "idle");
  await endsAs(digest("--brain", "thief=idle"));
  await loaded(page);

  await tab("Play");
  await press("Start the game");
  await press("Go");
  await page.keyboard.down("ArrowUp");
  await page.locator("[data-dial=time]", { hasNotText: /^0(\.0)? s/ }).waitFor();
  await page.keyboard.press("Escape");
  await press("End and save");
  await sees(".placard", "Saved as");
});
