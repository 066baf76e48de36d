// Games, blind tests and searches in the workbench.

import assert from "node:assert/strict";
import { scene } from "./scene.js";

/** @import {Desk} from "./harness.js" */
/** @import {user} from "./scene.js" */
/** @import {Page} from "playwright-core" */

/** @type {(tools: ReturnType<typeof user>, steer: () => Promise<void>) => Promise<string>} A scripted game. Gives its file. */
async function playGame({ page, press, sees }, steer) {
  await page.getByRole("button", { name: /Start the game|Play again/ }).click();
  await press("Go");
  await steer();
  await page.keyboard.press("Escape");
  await press("End and save");
  await sees(".placard", "Saved as");
  return (await page.textContent(".saved")) ?? "";
}

/** @type {(page: Page, key: string) => Promise<void>} Holds a key until the heading has changed. */
async function turn(page, key) {
  const heading = await page.textContent("[data-dial=heading]");
  await page.keyboard.down(key);
  await page.locator("[data-dial=heading]", { hasNotText: heading ?? "" }).waitFor();
  await page.keyboard.up(key);
}

const close = (/** @type {Desk} */ desk) => {
  desk.write("straight.spar", "role fighter\ndo fly(self.heading, 250 kt)");
  desk.write("close.toml", 'world = "air"\nred = { count = 1, start_nm = [50.0, 0.0] }\nblue = { count = 1, start_nm = [0.0, 0.0], brain = "straight.spar" }\nstart.spread_nm = 0\n');
  return "close.toml";
};
const brief = (/** @type {Desk} */ desk) => {
  desk.write("brief.toml", 'world = "air"\nduration_s = 5\nred = { count = 1, rules.high = "self.altitude > 40000 ft" }\nblue = { count = 1, brain = "fighter-rules" }\n');
  return "brief.toml";
};
scene("play: an opponent with rules learns from game to game", brief, async ({ page, desk, control, press, tab, sees, choose }) => {
  await tab("Play");
  await choose("Opponent adapts", "0.5");
  await control("Trainee").fill("kim");
  for (const count of [1, 2]) {
    await page.getByRole("button", { name: /Start the game|Play again/ }).click();
    await press("Go");
    await sees(".adapted", `encounter ${count}`);
    await sees(".placard .warning", "red.1 breaks the rule high");
  }
  assert.equal(JSON.parse(desk.read("adapt/kim/adapt.json")).history[1].target, 0.5);
});

scene("play: fly a fighter by keyboard, and replay the game exactly", close, async (tools) => {
  const { page, desk, press, tab, sees, endsAs } = tools;
  await tab("Play");
  const game = await playGame(tools, async () => {
    await sees(".contact", "blue.1");
    await page.keyboard.press("l");
    await sees(".contact", "locked");
    await page.keyboard.press("Space");
    await sees("[data-dial=missiles]", "3");
    await turn(page, "ArrowRight");
  });
  const lines = desk.read(game).trim().split("\n").map((line) => JSON.parse(line));
  const keys = lines[0].player.inputs.flatMap((/** @type {{keys: string[]}} */ input) => input.keys);
  assert.deepEqual([...new Set(keys)], ["lock", "fire", "right"]);
  assert.equal(lines.at(-1).metrics["red.shots"], 1);
  await press("Watch the replay");
  await sees(".hint", "replays exactly");
  await endsAs(lines.at(-1).digest);
  await sees(".headline", "Played by keyboard");
});

scene("blind test: steer the wolf, then guess at unlabelled clips", () => "hunt", async (tools) => {
  const { page, press, tab, sees } = tools;
  await tab("Blind test");
  await press("Play a game first");
  for (const key of ["ArrowLeft", "ArrowRight"]) await playGame(tools, () => turn(page, key));
  await tab("Blind test");
  await press("Start the test");
  const guesses = ["a person", "a person", "a person", "a brain"];
  for (const [index, guess] of guesses.entries()) {
    await sees(".heading", `Clip ${index + 1} of 4`);
    assert.doesNotMatch(await page.locator("body").innerText(), /chaser|\.jsonl/);
    await page.keyboard.press(guess === "a person" ? "p" : "b");
  }
  await sees(".placard", "95% interval");
  const truths = await page.locator(".clips tbody th:nth-child(2)").allTextContents();
  assert.deepEqual(truths.toSorted(), ["a brain", "a brain", "a person: games/hunt-1.jsonl", "a person: games/hunt-2.jsonl"]);
  const right = truths.filter((truth, index) => truth.startsWith(guesses[index])).length;
  await sees(".placard", right === 3 ? "3 of 4 right: 75%95% interval: 30% to 95%" : "1 of 4 right: 25%95% interval: 5% to 70%");
});

const SMALL = ["sheep.count = 6", "validation.starts = 4", "test.starts = 4"];
const searched = (/** @type {Desk} */ desk) => {
  desk.run("evolve", "--out", "earlier", ...[...SMALL, "search.population=20", "search.generations=3"].flatMap((setting) => ["--set", setting]));
  return "small.toml";
};
scene("evolve: start, stop and resume a search, and open an earlier one", searched, async ({ page, desk, control, press, tab, sees, choose, endsAs }) => {
  await tab("Evolve");
  await control("Generations").fill("10000");
  await control("Population").fill("200");
  await control("Other settings").fill(SMALL.join("\n"));
  await press("Start a search");
  await sees("figcaption", "the best of generation");
  await page.waitForFunction(() => Number(/** @type {HTMLInputElement} */ (document.querySelector(".evolve .scrub")).value) > 0);
  const curve = () => page.locator(".curve").evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
  await press("Stop");
  await sees(".heading", "stopped");
  const done = desk.read("runs/hunt-seed1-1/generations.csv").trim().split("\n").length - 1;
  await sees(".progress", `generation ${done} of`);
  await sees("figcaption", `the best of generation ${done},`);
  const stopped = await curve();
  await press("Resume");
  await page.locator(".progress", { hasNotText: `generation ${done} of` }).waitFor();
  assert.ok((await curve()) !== stopped);
  await press("Stop");

  await press("earlier");
  await sees(".heading", /finished.*generation 3 of 3/);
  await sees("figcaption", "champion.spar");
  assert.equal((await page.textContent(".listing"))?.trim(), desk.read("earlier/champion.spar").trim());
  const [report] = await Promise.all([page.waitForEvent("popup"), page.getByRole("link", { name: "Report" }).click()]);
  await report.locator(".time", { hasText: "/" }).first().waitFor();
  await report.close();
  await choose("Whose best plays", "generation 2");
  await sees("figcaption", "the best of generation 2,");
  await choose("Whose best plays", "the champion");
  await sees("figcaption", "champion.spar");
  await press("Ask why");
  await endsAs(desk.run("run", "hunt", "--set", "sheep.count=6", "--brain", "earlier/champion.spar").digest);
});
