// Games, blind tests and searches in the workbench.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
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
  await sees(".placard", right === 3 ? "3 of 4 right: 75%95% interval: 7% to 100%" : "1 of 4 right: 25%95% interval: 0% to 93%");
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

scene("evolve: a search that is stopped after its last generation is stopped, and resumes", () => "small.toml", async ({ page, desk, press, tab, sees }) => {
  desk.write("turn.spar", "role wolf\ndo steer(herd.bearing + evolve(20 deg))\n");
  const settings = [...SMALL, "search.population=20", "search.generations=1", "tuning.generations=1"];
  desk.run("evolve", "--out", "slow", "--brain", "turn.spar", ...settings.flatMap((setting) => ["--set", setting]));
  await tab("Evolve");
  await press("slow");
  await sees(".heading", "finished");
  await press("10 more generations");
  await sees(".heading", /finished.*generation 11 of 11/);
  // On any machine, it now tunes until Stop is pressed.
  const longer = desk.read("slow/experiment.toml").replace("generations = 11\n", "generations = 21\n").replace("generations = 1\n", "generations = 100000\n");
  desk.write("slow/experiment.toml", longer);
  await press("10 more generations");
  await sees(".heading", "tuning its constants");
  await press("Stop");
  await sees(".heading", /stopped.*generation 21 of 21/);
  assert.equal(await page.getByRole("link", { name: "Report" }).count(), 0);
  await press("Resume");
  await sees(".tag.live", "tuning its constants");
});

scene("evolve: an error names the box that it is about", () => "small.toml", async ({ page, control, press, tab, sees }) => {
  await tab("Evolve");
  for (const [population, settings, words] of [
    ["1,000", "", /^Population 1,000 is not a whole number/],
    ["0", "", /^Population search\.population/],
    ["50", "test.strats = 4", /^Other settings:1:\d+ .*test\.starts/],
    ["50", "\nsearch.population = 60", /^Other settings:2:\d+ .*Population sets this too/],
  ]) {
    await control("Population").fill(population);
    await control("Other settings").fill(settings);
    await press("Start a search");
    await sees(".faults", words);
  }
  assert.equal(await page.locator(".list button").count(), 0);
});

const graded = (/** @type {Desk} */ desk) => {
  desk.write("hold.toml", `world = "air"
duration_s = 120
start = { spread_nm = 0, spread_deg = 0 }
red = { count = 1, missiles = 0, start_nm = [-35, 0], brain = "idle" }
blue = { count = 1, measure = "blue.breaches == 0", rules.hold_fire = { on = "fire", holds = "false" } }
`);
  return "hold.toml";
};
scene("play: the side's measure is the verdict, and the fire key does not skip it", graded, async (tools) => {
  const { page, press, tab, sees, choose } = tools;
  await tab("Play");
  await choose("Your seat", "blue.1");
  await choose("Pace", "16");
  const starts = [];
  page.on("request", (request) => request.url().includes("game/start") && starts.push(request));
  await page.getByRole("button", { name: "Start the game" }).dblclick();
  await press("Go");
  assert.equal(starts.length, 1);
  await sees(".contact", "red.1");
  await page.keyboard.press("l");
  await sees(".contact", "locked");
  await page.keyboard.press("Space");
  await sees(".placard h2", "Your side failed");
  await page.keyboard.press("Space");
  await sees(".placard", "Its measure, blue.breaches == 0, was not met");
  await sees(".figures", "1breaches");
  assert.equal(await page.locator(".placard tr:visible").count(), 0);

  await choose("Pace", "40");
  await press("Play again");
  await press("Go");
  await sees(".placard h2", "Your side succeeded");
  await choose("Pace", "2");
  await playGame(tools, async () => {});
  await sees(".placard h2", "Ended early");
  await press("Watch the replay");
  await tab("Result");
  await sees(".warning", "ended early");
});

scene("play: a trainee has the name that people have, and is listed from then on", brief, async ({ page, desk, control, press, tab, sees, choose, holds }) => {
  await tab("Play");
  await choose("Opponent adapts", "0.5");
  await control("Trainee").fill("a/b");
  await press("Start the game");
  await sees(".middle .faults", "trainee's name");
  await control("Trainee").fill("J. O'Neil Jr.");
  await press("Start the game");
  await press("Go");
  await sees(".adapted", "encounter 1");
  assert.equal(JSON.parse(desk.read("adapt/J. O'Neil Jr/adapt.json")).encounters, 1);
  await control("Trainee").fill("me");
  await page.reload();
  await press("J. O'Neil Jr");
  await holds("Trainee", "J. O'Neil Jr");
});

scene("blind test: only a clip that was shown takes a guess", () => "small.toml", async (tools) => {
  const { page, desk, press, tab, sees } = tools;
  await tab("Play");
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowLeft"]) await playGame(tools, () => turn(page, key));
  await tab("Blind test");
  await press("Start the test");
  await sees(".heading", "Clip 1 of 6");
  await page.keyboard.down("p");
  await sees(".heading", "Clip 2 of 6");
  const guesses = [];
  page.on("request", (request) => request.url().includes("blind/guess") && guesses.push(request));
  for (let repeats = 0; repeats < 5; repeats += 1) await page.keyboard.down("p");
  await page.keyboard.up("p");
  assert.equal(guesses.length, 0);

  // Two clips have been opened, so this may be the game of both.
  const gone = ["games/small-1.jsonl", "games/small-2.jsonl"];
  gone.forEach((game) => rmSync(desk.path(game)));
  for (;;) {
    const title = await page.locator(".blind").locator(".heading b, .placard h2").elementHandle();
    const [words, before] = [await title.textContent(), guesses.length];
    if (words.includes("right")) break;
    await page.keyboard.press("b");
    if (!words.startsWith("Clip")) await press("Leave its game out");
    await title.waitForElementState("hidden");
    assert.equal(guesses.length - before, Number(words.startsWith("Clip")));
  }
  await sees(".placard h2", / of [24] right/);
  const people = await page.locator(".clips tbody th", { hasText: "a person" }).count();
  assert.equal(await page.locator(".clips tbody tr").count(), 2 * people);
});

const yard = (/** @type {Desk} */ desk) => {
  const places = 'places.a = { kind = "red", area_m = [1, 2, 1, 1] }\nplaces.b = { kind = "blue", area_m = [9, 2, 1, 1] }';
  const rows = ["............", "....####....", "............", "............"].join("\n");
  desk.write("yard.toml", `world = "ground"\nred.count = 1\nblue = { count = 1, brain = "idle" }\nweapon.hits = 1000\n[map]\nrows = """${rows}"""\n${places}\n`);
  return "yard.toml";
};
scene("play: a soldier sees the walls, walks and fires, and the game replays exactly", yard, async (tools) => {
  const { page, desk, control, press, tab, sees, endsAs } = tools;
  await tab("Play");
  const game = await playGame(tools, async () => {
    await sees(".contact", "blue.1");
    const showsWall = await control("Map").evaluate((canvas) => {
      const { width, height } = /** @type {HTMLCanvasElement} */ (canvas);
      const pixels = /** @type {HTMLCanvasElement} */ (canvas).getContext("2d")?.getImageData(0, 0, width, height).data ?? [];
      const isPale = (/** @type {number} */ pixel) => [0, 8, 16].every((shift) => Math.abs(((pixel >>> shift) & 255) - 180) < 20);
      return new Uint32Array(Uint8Array.from(pixels).buffer).filter(isPale).length > (width * height) / 200;
    });
    assert.ok(showsWall);
    await page.keyboard.down("Space");
    await page.locator("[data-dial=bursts]", { hasNotText: "12" }).waitFor();
    await page.keyboard.up("Space");
    await turn(page, "ArrowDown");
  });
  const result = JSON.parse(desk.read(game).trim().split("\n").at(-1) ?? "");
  assert.ok(result.metrics["red.shots"] >= 1);
  await press("Watch the replay");
  await endsAs(result.digest);
});
