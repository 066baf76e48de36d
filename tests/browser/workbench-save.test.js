// The workbench casts as the command line does, and after Save the screen and `run` agree, or the page says why not.

import assert from "node:assert/strict";
import { loaded, scrubTo } from "./harness.js";
import { scene, WOLF } from "./scene.js";

/** @import {Desk} from "./harness.js" */

const WRITE = "Write these values into the brain";

const tuned = (/** @type {Desk} */ desk) => {
  desk.write("set.toml", 'world = "air"\nduration_s = 420\n[red]\ncount = 2\ntactic = "aggressive"\nparam.shot_range = "25 nm"\n[blue]\ncount = 2\n');
  return "set.toml";
};
scene("another brain or tactic keeps the scenario's tactic and params, as in `run`", tuned, async ({ desk, press, tab, sees, choose, holds, endsAs }) => {
  const digest = (/** @type {string[]} */ ...flags) => desk.run("run", "set.toml", ...flags).digest;
  await choose("red brain", "ace");
  await endsAs(digest("--brain", "ace"));
  await holds("red tactic", "aggressive");
  await choose("red brain", "fighter-paper");
  await endsAs(digest("--brain", "fighter-paper"));
  await sees(".warning", "plays without red.param.shot_range");
  await press("Use the scenario's own cast");
  await endsAs(digest());
  await tab("Tune");
  await choose("Brain", "ace");
  await endsAs(digest("--brain", "ace"));
  await choose("Tactic", "defensive");
  await endsAs(digest("--brain", "ace@defensive"));
});

scene("a copy goes to one side, with its tactic, and a second copy gets another name", () => "duel", async ({ desk, control, press, tab, sees, choose, holds, endsAs }) => {
  await tab("Tune");
  // What is being typed outlasts an answer that arrives meanwhile.
  await control("shot_range value").fill("27");
  await choose("Tactic", "aggressive");
  await holds("leash value", "150");
  await holds("shot_range value", "27");
  await control("shot_range value").blur();
  await endsAs(desk.run("run", "duel", "--tactic", "aggressive", "--set", "red.param.shot_range=27").digest);
  await press(WRITE);
  await sees(".file", "not saved");
  await press("Save");
  const command = "run duel --brain red=my-fighter.spar --tactic red=aggressive --seed 1";
  await sees(".notes", `The run is that of sparrer ${command}.`);
  const { digest } = desk.run(...command.split(" "));
  assert.equal(digest, desk.run("run", "duel", "--tactic", "aggressive", "--set", "red.param.shot_range=27").digest);
  await endsAs(digest);

  const first = desk.read("my-fighter.spar");
  await choose("Agent", "blue.1");
  await holds("File name", "my-fighter-2.spar");
  await control("File name").fill("my-fighter.spar");
  await press("Save");
  await sees(".faults", "exists already");
  await control("File name").fill("my-fighter-2.spar");
  await press("Save");
  await sees(".notes", "--brain blue=my-fighter-2.spar");
  assert.equal(desk.read("my-fighter.spar"), first);
  await tab("Setup");
  await holds("red tactic", "aggressive");
  await endsAs(digest);
});

const shared = (/** @type {Desk} */ desk) => {
  desk.write("both.spar", "role fighter\nparam v = 400 kt in 300 kt .. 600 kt\ndo fly(0 deg, v)\n");
  desk.write("both.toml", 'world = "air"\nduration_s = 30\nred = { count = 2, brain = "both.spar" }\nblue.brain = "both.spar"\n');
  return "both.toml";
};
scene("one seat's values do not go to all who play its file", shared, async ({ desk, control, press, tab, sees, choose, holds, endsAs }) => {
  await tab("Tune");
  await choose("Who", "red.2");
  await control("v").fill("500");
  await sees(".change", "red.2: v = 500 kt");
  await press(WRITE);
  await holds("File name", "both-2.spar");
  await sees(".file", "not saved");
  await press("Save");
  await sees(".notes", "The run is that of sparrer run both.toml --brain red.2=both-2.spar");
  await endsAs(desk.run("run", "both.toml", "--set", "red.2.param.v=500").digest);
  await choose("Agent", "red.1");
  await holds("File name", "both.spar");
  await press("Save");
  await sees(".notes", "Both sides play both.spar");
  await tab("Setup");
  await holds("red.2 brain", "both-2.spar");
});

scene("the newest text wins, a second Write leaves no stale value, and each change is listed", () => "small.toml", async ({ page, desk, control, press, tab, sees, holds, endsAs }) => {
  await tab("Brain");
  await holds("Brain text", WOLF);
  for (const [time, goal] of /** @type {const} */ ([[15, "older"], [5, "newer"]])) {
    await scrubTo(page, time);
    await control("Brain text").fill(WOLF.replace("circle", goal).replace("20 deg", `${time} deg`));
    await press("Reload");
    await sees(".headline", goal);
    await loaded(page);
  }
  await scrubTo(page, 16);
  await sees(".headline", "newer");
  await scrubTo(page, 2);
  await control("Brain text").fill(WOLF.replace("20 deg", "70 deg"));
  await press("Save");
  await sees(".notes", "The run is that of sparrer run small.toml --seed 1.");
  await endsAs(desk.run("run", "small.toml").digest);

  const saved = await control("Brain text").evaluate((box) => globalThis.valueIn(box));
  await tab("Tune");
  await control("pounce").fill("3");
  await sees(".change", "pounce = 3");
  await press(WRITE);
  await holds("Brain text", saved.replace("pounce = 1", "pounce = 3"));
  await tab("Tune");
  await press("Reset pounce");
  await sees(".change", "pounce = 1");
  await press(WRITE);
  await holds("Brain text", saved);

  await tab("Tune");
  await scrubTo(page, 6);
  await control("pounce").fill("2");
  await sees(".change", "pounce = 2");
  assert.equal(await page.locator(".change").count(), 2);
  await tab("Brain");
  await press("Save");
  await sees(".notes", "The run differs from sparrer run small.toml --seed 1 by");
});

scene("one drag of a slider is one change in the list, however long the run plays", () => "short.toml", async ({ page, control, press, tab, sees }) => {
  await tab("Tune");
  await press("Play");
  await control("k_attack").hover({ position: { x: 30, y: 7 } });
  const { x, y } = await control("k_attack").boundingBox();
  await page.mouse.down();
  for (const step of [1, 2, 3]) {
    await sees(".change", `k_attack = ${await control("k_attack").inputValue()}`);
    await page.locator(".time:visible", { hasNotText: (await page.textContent(".time:visible")).slice(0, 4) }).waitFor();
    await page.mouse.move(x + 30 + 20 * step, y + 7);
  }
  await page.mouse.up();
  await sees(".change", `k_attack = ${await control("k_attack").inputValue()}`);
  assert.equal(await page.locator(".change").count(), 1);
});

const overruled = (/** @type {Desk} */ desk) => {
  desk.write("set.toml", `${desk.read("small.toml")}wolf.param.pounce = 2\n`);
  return "set.toml";
};
scene("where the scenario's param beats the saved value, the page says so", overruled, async ({ desk, control, press, tab, sees, endsAs }) => {
  await tab("Tune");
  await sees(".param", "The scenario sets this");
  await control("pounce").fill("4");
  await sees(".change", "pounce = 4");
  await press(WRITE);
  await sees(".file", "not saved");
  await press("Save");
  await sees(".notes", "The scenario sets pounce to 2, and that beats the file's 4.");
  await endsAs(desk.run("run", "set.toml").digest);
});

const BROKEN = `${"# a note\n".repeat(60)}${WOLF.replace("do steer(herd.bearing)", "do steer(herd.baering)")}`;
const broken = (/** @type {Desk} */ desk) => {
  desk.write("wolf.spar", BROKEN);
  return "small.toml";
};
scene("a brain with an error opens in the editor at that error, and plays once it is mended", broken, async ({ page, desk, control, press, tab, sees, holds, choose, endsAs }) => {
  await sees(".cm-lintRange-error", "baering");
  assert.match(await control("Brain text").evaluate(({ cmTile: { root: { view: { state } } } }) => state.sliceDoc(state.selection.main.from)), /^(herd\.)?baering/);
  await tab("Setup");
  await holds("wolf brain", "wolf.spar");
  await tab("Brain");
  await control("Brain text").fill(WOLF);
  await press("Save");
  await sees(".headline", "circle");
  await endsAs(desk.run("run", "small.toml").digest);

  desk.write("unused.spar", "role wlof\n");
  await page.reload();
  await holds("Brain text", WOLF);
  await choose("Brain to edit", "unused.spar");
  await sees(".cm-lintRange-error", "wlof");
});

scene("the strip of errors leaves the line that is being typed in sight", () => "duel", async ({ page, control, tab, sees }) => {
  await tab("Brain");
  await sees(".file", "fighter");
  await control("Brain text").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("goal last { desire nothing_known + nor_this; do fly(no, such) }");
  await sees(".problems", "nothing_known");
  await loaded(page);
  const [line, strip] = await Promise.all([".cm-lintRange-error", ".problems"].map((part) => page.locator(part).last().boundingBox()));
  assert.ok(line.y + line.height <= strip.y, `the line ends at ${line.y + line.height}, and the strip begins at ${strip.y}`);
});
