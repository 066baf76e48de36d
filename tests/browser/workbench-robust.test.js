// Exploits, leagues and drawn conditions in the workbench.

import assert from "node:assert/strict";
import { scene } from "./scene.js";

/** @import {Desk} from "./harness.js" */

const CLOSE = 'world = "air"\nduration_s = 120\nred = { count = 1, start_nm = [15, 0] }\nblue = { count = 1, start_nm = [-15, 0] }\n';
const SMALL = "training.starts = 2\nvalidation.starts = 2\ntuning.generations = 0\ntest.starts = 4\nreport.starts = 2\nsearch = { population = 6, generations = 3 }\n";
const close = (/** @type {Desk} */ desk) => {
  desk.write("close.toml", CLOSE);
  return "close.toml";
};

scene("exploit: start one from the cast, stop it, and watch the trick of another", close, async ({ page, desk, control, press, tab, sees, choose, holds, endsAs }) => {
  await choose("blue brain", "fighter-paper");
  await choose("Victim", "blue");
  await control("Episodes").fill("5");
  await press("Find the trick");
  await sees(".faults", /^Episodes exploit\.episodes/);
  await control("Episodes").fill("100000");
  await press("Find the trick");
  await sees(".placard", /of about 100000 episodes/);
  await page.reload();
  await sees(".placard", /of about 100000 episodes/);
  await press("Stop");
  await sees(".heading", "stopped");
  await press("Start it again");
  await sees(".heading", "exploit-seed1-2");
  await press("Stop");
  await sees(".heading", "stopped");

  await tab("Watch");
  await holds("Victim", "blue");
  await control("Episodes").fill("200");
  await control("Test starts").fill("10");
  await press("Find the trick");
  await sees(".heading", /finished.*against blue in close\.toml/);
  await page.reload();
  await sees(".findings", /red\.won, 95% interval .* against fighter-paper, on 10 unseen starts/);
  await sees("figcaption", "trick.spar");
  const trick = "runs/exploit-seed1-3/trick.spar";
  assert.equal((await page.textContent(".listing"))?.trim(), desk.read(trick).trim());
  const [report] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Report" }).click()]);
  await report.getByText("What the trick does").waitFor();
  await report.close();
  await press("Ask why");
  await endsAs(desk.run("run", "close.toml", "--brain", trick, "--brain", "blue=fighter-paper").digest);
});

const experiments = (/** @type {Desk} */ desk) => {
  desk.write("flees.spar", "role fighter\ndo fly(90 deg, evolve(500 kt))\n");
  desk.write("flees.toml", `scenario = "close.toml"\nbrain = "flees.spar"\n${SMALL}`);
  for (const [name, rounds] of [["league.toml", 2], ["long.toml", 50]]) {
    desk.write(name, `scenario = "close.toml"\nbrain = "ace-sketch"\n${SMALL}league = { rounds = ${rounds}, exploit_episodes = 100, test_episodes = 100, starts = 2 }`);
  }
  return close(desk);
};
scene("evolve: a league shows its tricks, and a champion that flees is named", experiments, async ({ page, desk, press, tab, sees, choose }) => {
  await tab("Evolve");
  // Only a league that goes on until it is stopped is sure to be seen under way.
  await choose("Experiment", "long.toml");
  await press("Start a search");
  await sees(".tag.live", /round \d+ of 50: /);
  await press("Stop");
  await sees(".heading", "stopped");
  await choose("Experiment", "league.toml");
  await press("Start a search");
  await sees(".heading", /finished.*round 2 of 2, generation 3 of 3/);
  await press("1 more round");
  await sees(".heading", /finished.*round 3 of 3/);
  await sees(".findings", "A fresh exploit scores");
  for (const [name, file] of [["the trick of round 1", "rounds/1-trick.spar"], ["the trick that remains", "trick.spar"]]) {
    await choose("Whose best plays", name);
    await sees("figcaption", `seed1-1/${file}`);
    assert.equal((await page.textContent(".listing"))?.trim(), desk.read(`runs/league-seed1-1/${file}`).trim());
  }
  await press("Ask why");
  await page.locator(".inspector .bar option:checked", { hasText: "blue.1" }).waitFor({ state: "attached" });
  await tab("Evolve");
  await choose("Experiment", "flees.toml");
  await press("Start a search");
  await sees(".findings", /^The champion scores by/);
});

const varied = (/** @type {Desk} */ desk) => {
  desk.write("varied.toml", `${CLOSE}[vary]\n"blue.brain".of = ["fighter@aggressive", "fighter-paper"]\n"radar.cone_deg" = { from = 45, to = 70 }\n`);
  return "varied.toml";
};
scene("vary: a pool stays one until a brain is chosen, and the page says what was drawn", varied, async ({ page, desk, control, press, tab, sees, choose, holds, endsAs }) => {
  const opponents = new Set();
  for (const seed of ["2", "7"]) {
    await control("Seed").fill(seed);
    await control("Seed").press("Enter");
    const { digest, conditions } = desk.run("run", "varied.toml", "--seed", seed);
    await endsAs(digest);
    await sees(".drawn", `blue.brain = ${conditions["blue.brain"]},`);
    await holds("blue brain", "");
    opponents.add(conditions["blue.brain"]);
  }
  assert.equal(opponents.size, 2);
  await choose("blue brain", "ace");
  await sees(".drawn", /seed: radar\.cone_deg/);
  await choose("blue brain", "as in the scenario");
  await sees(".drawn", "blue.brain");

  await tab("Play");
  await holds("blue brain", "");
  await press("Start the game");
  await press("Go");
  await page.keyboard.press("Escape");
  await press("End and save");
  await sees(".placard .drawn", "blue.brain");
});
