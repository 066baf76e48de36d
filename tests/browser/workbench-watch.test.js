// Watching, asking why, tuning and forking in the workbench.

import assert from "node:assert/strict";
import { loaded, scrubTo } from "./harness.js";
import { scene, WOLF } from "./scene.js";

scene("watch: choose, play, step, scrub, zoom, and see what one agent knows", () => "hunt", async ({ page, desk, control, press, tab, sees, choose, time, map, endsAs }) => {
  await sees(".status", "46 sheep left");
  await choose("Speed", "8");
  await press("Play");
  await sees(".status", /all caught/);
  assert.equal(await time(), desk.run("run", "hunt").ticks);
  await choose("sheep brain", "flee");
  await endsAs(desk.run("run", "hunt", "--brain", "sheep=flee").digest);
  await choose("Agent", "sheep.3");
  await sees(".why", "run(");

  await choose("Scenario", "duel");
  await choose("red tactic", "aggressive");
  await choose("blue brain", "fighter-paper");
  await control("Seed").fill("7");
  await control("Seed").press("Enter");
  await endsAs(desk.run("run", "duel", "--tactic", "red=aggressive", "--brain", "blue=fighter-paper", "--seed", "7").digest);
  await loaded(page);
  await tab("What it knows");
  await sees(".status", "0 contacts");
  await scrubTo(page, 150);
  await sees(".status", "1 contact");
  await tab("Truth");
  await sees(".status", "red 1 · blue 1");
  await press("Step forward");
  await sees(".time", "2:30.5");
  await press("Step back");
  await sees(".time", "2:30.0");

  const pictures = [await map()];
  await press("Zoom in (+)");
  pictures.push(await map());
  await control("Map").dragTo(control("Map"), { targetPosition: { x: 100, y: 100 } });
  pictures.push(await map());
  assert.equal(new Set(pictures).size, 3);
  await press("Follow the action (0)");
  assert.ok((await map()) === pictures[0]);

  await control("Other settings").fill("red.cuont = 2");
  await control("Other settings").blur();
  await sees(".faults", /Other settings:1:.*red\.count/);
});

scene("ask why: terms, clauses, orders, the winning change, and stopping at a goal", () => "short.toml", async ({ page, control, press, sees, choose, time }) => {
  await sees(".headline", "patrol");
  await sees(".goal.barred", "leader.known is false");
  await choose("Whose goal to stop at", "red.1");
  await choose("Goal to stop at", "lead_bracket");
  await choose("Speed", "8");
  await press("Play");
  await sees(".notice", "red.1 starts lead_bracket");
  await sees(".headline", "lead_bracket");
  for (const [part, words] of [["Suspended", "patrol"], ["Orders", /sends bracket\(blue\.\d, -?[\d.]+ deg\)/], ["Memories", /since_threat.* s/], ["Running", "climb_to"]]) {
    await sees(`[data-key=${part}]`, words);
  }
  await press("Step back");
  await sees(".headline", "patrol");

  await scrubTo(page, (await time()) + 10);
  await page.click(".score[data-goal=cover]");
  await sees(".ruled-out", "leader.threatened is false");
  await page.click(".score[data-goal=lead_bracket]");
  await sees("[data-key=desire]", "1.3 * k_attack * near(target)");
  const [whole, weight, near] = (await page.locator("[data-key=desire] .value").allTextContents()).map(Number);
  assert.ok(Math.abs(whole - 1.3 * weight * near) < 0.002, `${whole} ${weight} ${near}`);
  await page.click(".score[data-goal=patrol]");
  await sees(".remedy", /k_attack 1 → 0\.\d+/);
  await page.locator(".remedy", { hasText: "k_attack" }).getByText("Apply").click();
  await sees(".headline", "patrol");

  // Blue starts at the left edge of the map, so a click along it meets one of its aircraft.
  await scrubTo(page, 0);
  for (let y = 20; !(await control("Agent").inputValue()).match(/[4-7]/); y += 20) await control("Map").click({ position: { x: 90, y } });
});

scene("tune: sliders and tactics, editing with errors in place, and saving", () => "small.toml", async ({ page, desk, control, press, tab, sees, choose, endsAs }) => {
  await tab("Tune");
  await choose("Tactic", "lazy");
  await endsAs(desk.run("run", "small.toml", "--tactic", "lazy").digest);
  await press("Take back wolf.1: tactic = lazy");
  await endsAs(desk.run("run", "small.toml").digest);
  await control("pounce").fill("3");
  await endsAs(desk.run("run", "small.toml", "--set", "wolf.param.pounce=3").digest);

  await press("Write these values into the brain");
  await sees(".file", "not saved");
  const [text, tuned] = [control("Brain text"), WOLF.replace("pounce = 1", "pounce = 3")];
  assert.equal(await text.evaluate((box) => globalThis.valueIn(box)), tuned);
  await text.fill(tuned.replace("when time", "when tiem"));
  await sees(".cm-lintRange-error", "tiem");
  await sees(".problems", /10:10.*did you mean time/);
  const edited = tuned.replace("goal circle", "goal prowl");
  await text.fill(edited);
  await scrubTo(page, 5);
  await press("Reload");
  await sees(".headline", "prowl");
  await press("Step back");
  await sees(".headline", "circle");
  await press("Save");
  await sees(".notice", "Saved wolf.spar");
  assert.equal(desk.read("wolf.spar"), edited.replaceAll("\n", "\r\n"));

  const outside = WOLF.replace("goal circle", "goal theirs");
  desk.write("wolf.spar", outside);
  await sees(".banner", "changed outside");
  await press("Save");
  await sees(".faults", "was not saved");
  assert.equal(desk.read("wolf.spar"), outside);
  await press("Load it");
  await sees(".headline", "theirs");
});

scene("a copy of a built-in can be saved again, and later runs use it", () => "hunt", async ({ page, desk, control, press, tab, sees }) => {
  await tab("Brain");
  await sees(".file", "chaser");
  await control("File name").fill("mine.spar");
  await control("Brain text").fill("role wolf\ndo steer(herd.baering)");
  await press("Save");
  await sees(".notice", "Saved mine.spar");
  await sees(".faults", "baering");
  await control("Brain text").fill("role wolf\ndo steer(herd.bearing)");
  await Promise.all([page.waitForResponse(/brain\/save/), press("Save")]);
  await sees(".file", "mine.spar");
  assert.match(desk.read("mine.spar"), /herd\.bearing/);
  await tab("Setup");
  await page.waitForFunction(() => document.querySelector(".watch [aria-label='wolf brain'] :checked")?.textContent?.includes("mine"));
});

scene("fork: two futures share their past and then part", () => "air", async ({ page, desk, control, press, tab, sees, choose, map, endsAs }) => {
  const plain = desk.run("run", "air").digest;
  await scrubTo(page, 310);
  await press("Fork");
  await sees("figcaption", "change something");
  await choose("Who", "blue.2");
  await control("wary_range").fill("30");
  await sees("figcaption", "blue.2: wary_range = 30 nm");
  await sees(".change", "5:10");
  await loaded(page);
  const areAlike = async () => (await map(0)) === (await map(1));
  assert.ok(await areAlike(), "at the fork");
  await scrubTo(page, 420);
  assert.ok(!(await areAlike()), "later");
  await tab("Result");
  await page.locator(".result .differs").first().waitFor();
  assert.notEqual(await page.textContent(".digest"), plain);
  await press("Keep only future A");
  await endsAs(plain);
  assert.equal(await control("Map").count(), 1);
});
