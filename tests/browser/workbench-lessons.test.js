// A mission is made on the map, played and debriefed, with no text edited.

import assert from "node:assert/strict";
import { scene } from "./scene.js";

/** @import {Page} from "playwright-core" */

/** @type {(page: Page, across: number, down: number) => Promise<[number, number]>} A place on the editor's map, by shares of its size. */
async function spot(page, across, down) {
  const box = await page.locator(".mission-map canvas").boundingBox();
  assert.ok(box);
  return [box.x + box.width * across, box.y + box.height * down];
}

scene("mission: make one with a wave and a neutral, play it, debrief it, and find both after a restart", () => "duel", async (tools) => {
  const { page, desk, control, press, tab, sees, choose, holds, stopServer, startServer, openTab } = tools;
  /** @type {(label: string, text: string) => Promise<void>} */
  const type = (label, text) => control(label).fill(text).then(() => control(label).blur());
  /** @type {(across: number, down: number) => Promise<void>} */
  const click = async (across, down) => page.mouse.click(...(await spot(page, across, down)));
  const handle = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  await tab("Mission");
  await handle("The start of first").waitFor();
  await type("Title", "Monday <b>");
  await type("Briefing", "Look before you shoot.");

  await press("Add red");
  await click(0.7, 0.3);
  await holds("Name of the group", "red_1");
  await type("Appears", "frist.losses >= 1");
  await sees(".handles .callout", /frist/);
  await type("Appears", "time > 2 s");
  await page.locator(".handles .callout").waitFor({ state: "detached" });
  await choose("Brain", "ace");

  await press("Add neutral");
  await click(0.5, 0.2);
  await handle("Done").waitFor();
  await click(0.45, 0.8);
  await handle("Place 1 of the route of neutral_1").waitFor();
  await press("Done");
  const route = await control("Route, nm").inputValue();
  await handle("Place 1 of the route of neutral_1").hover();
  await page.mouse.down();
  await page.mouse.move(...(await spot(page, 0.3, 0.7)), { steps: 3 });
  await page.mouse.up();
  await page.waitForFunction(([box, old]) => globalThis.valueIn(box) !== old, [await control("Route, nm").elementHandle(), route]);
  await press("Undo");
  await holds("Route, nm", route);

  await press("Add an end");
  await type("When", "red_1.appeared == 1 and time > 4 s");
  await type("Verdict", "The wave has come.");
  await choose("Winner", "blue");
  await tab("Try it");
  await page.locator(".mission .theatre[aria-busy=false]").waitFor();
  await press("Save and play");
  await sees(".placard", "Look before you shoot.");
  await press("Go");
  await sees(".placard", "The wave has come.");
  const debrief = page.frameLocator(".play iframe");
  await debrief.getByText("The group red_1 appears").waitFor();
  // Its script marks the events that are still to come.
  await debrief.locator(".to-come").getByRole("button", { name: "0:02" }).click();
  await debrief.locator("#events :not(.to-come) > .jump", { hasText: "0:02" }).waitFor();
  assert.equal(await debrief.getByLabel("Time", { exact: true }).inputValue(), "2.5");
  assert.equal(desk.run("run", "mission.toml").metrics["neutral_1.appeared"], 1);

  await stopServer();
  await startServer("another port");
  const again = await openTab(true);
  await again.tab("Course");
  await again.sees(".lesson", "5. Defend the site");
  const card = again.page.getByRole("article", { name: "Monday <b>" });
  await card.getByText("1 won of 1 game").waitFor();
  await card.getByRole("button", { name: "Debrief" }).click();
  await again.page.frameLocator(".course iframe").getByText("The wave has come.").waitFor();
  await again.press("Back to the lessons");
  await card.getByRole("button", { name: "Edit" }).click();
  await again.page.getByRole("button", { name: "Place 1 of the route of neutral_1" }).waitFor();
});

/** @param {import("./harness.js").Desk} desk */
function quick(desk) {
  desk.write("quick.toml", 'world = "air"\ntitle = "Quick"\nduration_s = 30\nred = { count = 1, start_nm = [3, 0] }\nblue = { count = 1, start_nm = [-3, 0] }\nstart.spread_nm = 0\n');
  return "duel";
}
scene("course: a trainee meets an opponent from the ladder, and has a page of progress", quick, async ({ page, control, press, tab, sees }) => {
  await tab("Course");
  await control("Name").fill("kim");
  await page.getByRole("article", { name: "Quick" }).getByRole("button", { name: "Play" }).click();
  await press("Go");
  await sees(".adapted", /your level is \d+/);
  await tab("Course");
  await sees(".lesson", /level \d+/);
  await press("Progress over the days");
  await page.frameLocator(".course iframe").getByText("Day by day").waitFor();
});
