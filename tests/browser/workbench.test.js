// Uses each part of the workbench in Chromium. Every wait is for a state, never for a time, and any word on the console fails the test.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { after, before, test } from "node:test";
import { Desk, drawn, launch, loaded, scrubTo } from "./harness.js";

/** @import {Browser, Page} from "playwright-core" */

/** @type {Browser} */
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

const WOLF = `# Circles until the herd is near.
role wolf

param pounce = 1 in 0 .. 4 # how much it wants to
tactic lazy { pounce = 0 }
memory closest = 999 px next min(closest, herd.range)

goal circle { desire 1; resume; do steer(herd.bearing + 20 deg) }
goal chase {
    when time > 20 tick
    desire pounce * 100 px / herd.range
    do steer(herd.bearing)
}
`;

/** @param {Page} page */
function user(page) {
  /** @param {string} label */
  const control = (label) => page.getByLabel(label, { exact: true }).filter({ visible: true });
  return {
    page,
    control,
    /** @param {string} name */
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    /** @param {string} name */
    tab: (name) => page.getByRole("tab", { name, exact: true }).click(),
    /** @type {(selector: string, hasText: string | RegExp) => Promise<void>} */
    sees: (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor(),
    /** @type {(label: string, value: string) => Promise<void>} */
    choose: async (label, value) => void (await control(label).selectOption(value)),
    time: async () => Number(await control("Time").inputValue()),
    map: async (index = 0) => {
      await drawn(page);
      return control("Map").nth(index).evaluate((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL());
    },
    /** @param {string} digest Waits until the chosen future ends with this digest. */
    endsAs: (digest) => page.locator(".digest", { hasText: digest }).waitFor({ state: "attached" }),
  };
}

/** @type {(name: string, prepare: (desk: Desk) => string, use: (tools: ReturnType<typeof user> & {desk: Desk}) => Promise<void>) => void} */
function scene(name, prepare, use) {
  test(name, async () => {
    const desk = new Desk();
    desk.write("wolf.spar", WOLF.replaceAll("\n", "\r\n"));
    desk.write("small.toml", 'world = "hunt"\ntick_limit = 400\nwolf.brain = "wolf.spar"\nsheep.count = 12\n');
    desk.write("short.toml", 'world = "air"\nduration_s = 420\n');
    const [server, page] = await Promise.all([desk.serve(prepare(desk)), browser.newPage({ viewport: { width: 1280, height: 800 } })]);
    /** @type {string[]} */
    const faults = [];
    page.setDefaultTimeout(90_000);
    page.on("console", (message) => faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
    page.on("request", (request) => request.url().startsWith(server.url) || faults.push(request.url()));
    try {
      await page.goto(server.url);
      await loaded(page);
      await use({ ...user(page), desk });
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth && document.documentElement.scrollHeight <= innerHeight), "the page scrolls");
      assert.deepEqual(await page.locator(".notice.error").allTextContents(), []);
    } finally {
      const seen = [...faults];
      await page.close();
      await server.stop();
      desk.remove();
      assert.deepEqual(seen, []);
    }
  });
}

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
  await sees(".faults", /settings:1:.*red\.count/);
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
  for (const [part, words] of [["Suspended", "patrol"], ["Orders", /sends bracket\(blue\.\d, 35 deg\)/], ["Memories", /since_threat.* s/], ["Running", "climb_to"]]) {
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

const recorded = (/** @type {Desk} */ desk) => {
  desk.run("run", "small.toml", "--record", "hunt.jsonl");
  desk.write("cut.jsonl", desk.read("hunt.jsonl").slice(0, -500));
  return "hunt.jsonl";
};
scene("ask why on a replay, also on one that can only be shown as it was stored", recorded, async ({ page, desk, press, sees, choose, time }) => {
  const frames = desk.read("hunt.jsonl").trim().split("\n").map((line) => JSON.parse(line));
  const starts = frames.find((frame) => frame.kind === "frame" && frame.seats[0].trace.running.goal === "chase").time;
  await sees(".hint", "replays exactly");
  await choose("Goal to stop at", "chase");
  await press("Play");
  await sees(".headline", "chase");
  await sees(".notice", "wolf.1 starts chase");
  assert.equal(await time(), starts);

  await choose("Recording", "cut.jsonl");
  await sees(".hint", "cut short");
  await loaded(page);
  await sees(".headline", "circle");
  await press("Go to the next such start (N)");
  await sees(".headline", "chase");
  assert.equal(await time(), starts);
  assert.ok(await page.getByRole("button", { name: "Fork" }).isDisabled());
});

const bare = (/** @type {Desk} */ desk) => {
  desk.run("run", "duel", "--set", "duration_s=20", "--record", "duel.jsonl");
  const lines = desk.read("duel.jsonl").trim().split("\n").slice(0, -1);
  desk.write("bare.jsonl", lines.map((line) => JSON.stringify({ ...JSON.parse(line), seats: [] })).join("\n"));
  return "bare.jsonl";
};
scene("a recording with no agents in it plays, and every panel says what it lacks", bare, async ({ press, tab, sees }) => {
  await sees(".status", "red 1 · blue 1");
  await sees(".why", "no agents to ask");
  for (const [name, words] of [["Tune", "cannot be tuned"], ["Brain", "no brain to edit"], ["Result", "no result"], ["Scores", "no result"], ["What it knows", "no result"]]) {
    await tab(name);
    await sees(".hint", words);
  }
  await sees(".status", "nothing is sensed");
  await press("Play");
  await sees(".time", "0:20.0");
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
  assert.equal(await text.inputValue(), tuned);
  await text.fill(tuned.replace("when time", "when tiem"));
  await sees(".faulty mark", "tiem");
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
  await press("Save");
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

scene("the keyboard alone reaches everything", () => "short.toml", async ({ page, control, sees, map }) => {
  const { keyboard } = page;
  /** @param {string} selector */
  const tabTo = async (selector) => {
    for (let presses = 0; !(await page.evaluate((wanted) => document.activeElement?.matches(wanted), selector)); presses += 1) {
      assert.ok(presses < 150, `Tab never reaches ${selector}`);
      await keyboard.press("Tab");
    }
  };
  for (const key of [".", ".", "]"]) await keyboard.press(key);
  await sees(".time", "0:01.0");
  await sees(".headline", "follow_leader");
  await keyboard.press("k");
  await sees(".status", "0 contacts");
  await keyboard.press("k");
  await tabTo("canvas");
  const before = await map();
  await keyboard.press("ArrowLeft");
  assert.ok((await map()) !== before);
  await tabTo(".stop[data-goal=shoot]");
  await keyboard.press("Enter");
  await keyboard.press("n");
  await sees(".headline", "shoot");
  await tabTo(".score[data-goal=intercept]");
  await keyboard.press("Enter");
  await sees(".workings", "worth(target)");
  await keyboard.press("f");
  await control("k_attack").waitFor();
  await tabTo("[aria-label=k_attack]");
  await keyboard.press("ArrowRight");
  await sees("figcaption", "red: k_attack = 1.01");
  await tabTo("[aria-label=Panel] [aria-selected=true]");
  await keyboard.press("ArrowRight");
  await sees(".file", "fighter");
  await tabTo("[aria-label='Brain text']");
  await tabTo("[aria-label='File name']");
  await keyboard.press("Control+s");
  await sees(".file", "my-fighter.spar");
  await tabTo("canvas");
  for (const [key, words] of [["2", "Take a seat"], ["3", "Evolve a brain"], ["4", "Person or brain?"], ["?", "Step back or forward"]]) {
    await keyboard.press(key);
    await sees(".placard, dialog", words);
  }
});

const NAME = "<img src=x onerror=console.log(1)>";
const marked = (/** @type {Desk} */ desk) => {
  desk.write(`${NAME}.spar`, `role wolf\nparam k = 1 in 0 .. 2 # ${NAME}\ndo steer(k * pi)`);
  desk.write(`${NAME}.toml`, `world = "hunt"\ntick_limit = 9\nwolf.brain = "${NAME}.spar"\n`);
  desk.run("run", `${NAME}.toml`, "--record", "run.jsonl");
  desk.write(`${NAME}.jsonl`, desk.read("run.jsonl").replaceAll('"main"', JSON.stringify(NAME)).replace(/"digest":"\w+"/, '"digest":"0"'));
  return `${NAME}.toml`;
};
scene("names from files stay text", marked, async ({ page, tab, sees, choose }) => {
  await sees("figcaption", NAME);
  await tab("Tune");
  await sees(".param", NAME);
  await tab("Brain");
  await sees(".picture", NAME);
  await tab("Setup");
  await choose("Recording", `${NAME}.jsonl`);
  await sees(".headline", NAME);
  await sees(".legend", NAME);
  assert.equal(await page.locator("img").count(), 0);
});

scene("the sides differ in shape, and not only in colour", () => "small.toml", async ({ page }) => {
  const differences = await page.evaluate(async () => {
    const { sideOf } = await import("sparrer/air");
    const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    const points = Array.from({ length: 48 * 48 }, (_, index) => /** @type {const} */ ([(index % 48) / 2 - 11.9, Math.floor(index / 48) / 2 - 11.9]));
    return /** @type {const} */ (["outline", "missile", "site", "mark"]).map((part) => {
      const covers = points.map((point) => [0, 1].filter((side) => pen.isPointInPath(sideOf({ side })[part], ...point)).length);
      return covers.filter((count) => count === 1).length / covers.filter(Boolean).length;
    });
  });
  assert.ok(differences.every((share) => share > 0.25), `the share of each symbol's area that only one side covers: ${differences}`);
});

/** @param {Desk} desk */
const debrief = (desk) => {
  desk.run("run", "duel", "--set", "duration_s=20", "--record", "duel.acmi");
  desk.write("duel.acmi", desk.read("duel.acmi").replace("CallSign=red.1", "CallSign=<b>lead</b>"));
  return "duel.acmi";
};
scene("an ACMI recording plays, with its names as text", debrief, async ({ control, press, sees }) => {
  await sees(".status", "red 1 · blue 1");
  assert.match(String(await control("Agent").textContent()), /<b>lead<\/b>.*blue\.1/);
  await press("Play");
  await sees(".time", "0:20.0 /");
});

test("a linked run is watched, questioned and tuned live, and its recording replays with that change", async () => {
  const [desk, page] = [new Desk(), await browser.newPage({ viewport: { width: 1280, height: 800 } })];
  const sink = createSocket("udp4").bind(0, "127.0.0.1").unref();
  await once(sink, "listening");
  const link = await desk.link("air", "--listen", "0", "--send", String(sink.address().port), "--speed", "5", "--record", "live.jsonl");
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  const { tab, sees, choose, endsAs } = user(page);
  let ended;
  try {
    await page.goto(link.url);
    await sees(".status", "red 4 · blue 0");
    await sees(".why", "patrol");
    await tab("Tune");
    await choose("Tactic", "defensive");
    await page.getByText("tactic = defensive").first().waitFor();
    assert.deepEqual(faults, []);
  } finally {
    await page.goto("about:blank");
    ended = await link.stop();
    sink.close();
  }
  assert.equal(JSON.parse(desk.read("live.jsonl").split("\n", 1)[0]).changes[0].tactic, "defensive");
  const server = await desk.serve("live.jsonl");
  try {
    await page.goto(server.url);
    await sees(".hint", "replays exactly");
    await endsAs(ended.digest);
  } finally {
    await page.close();
    await server.stop();
    desk.remove();
  }
});
