// What was typed, changed or played outlasts a reload, a second tab, and a restart of the server.

import assert from "node:assert/strict";
import { loaded, scrubTo } from "./harness.js";
import { scene, WOLF } from "./scene.js";

/** @import {user} from "./scene.js" */

const TYPED = `${WOLF}# not saved\n`;

/** @param {ReturnType<typeof user>} tools */
async function findsTypedText({ tab, holds }, brain = TYPED) {
  await tab("Watch");
  await tab("Brain");
  await holds("Brain text", brain);
  await holds("File name", "other.spar");
  await tab("Setup");
  await holds("Other settings", "sheep.count = 7");
  await tab("Evolve");
  await holds("Generations", "17");
  await holds("Other settings", "test.starts =");
}

scene("typed text is there after a reload, in a second tab, and after a restart on any port", () => "small.toml", async (tools) => {
  const { page, desk, control, tab, sees, holds, openTab, stopServer, startServer } = tools;
  await control("Other settings").fill("sheep.count = 7");
  await tab("Evolve");
  await control("Generations").fill("17");
  await control("Other settings").fill("test.starts =");
  await tab("Watch");
  await tab("Brain");
  await holds("Brain text", WOLF);
  await control("File name").fill("other.spar");
  await control("Brain text").fill(TYPED);
  await page.reload();
  await findsTypedText(tools);

  const second = await openTab();
  await findsTypedText(second);
  for (const one of [tools, second]) for (const name of ["Watch", "Brain"]) await one.tab(name);
  await second.control("Brain text").fill(`${TYPED}# more\n`);
  await holds("Brain text", `${TYPED}# more\n`);
  await second.page.close();

  await stopServer("SIGKILL");
  await sees(".banner", "The server has stopped");
  const meanwhile = `${TYPED}# while it was down\n`;
  await control("Brain text").fill(meanwhile);
  const oldAddress = page.url();
  await startServer("the same port");
  await findsTypedText(await openTab(), meanwhile);
  await page.waitForURL((url) => url.search !== new URL(oldAddress).search);
  await findsTypedText(tools, meanwhile);

  await stopServer();
  await startServer("another port");
  await findsTypedText(await openTab(true), meanwhile);
  assert.equal(desk.read("wolf.spar"), WOLF.replaceAll("\n", "\r\n"));
});

scene("a draft that is kept never hides or replaces a newer file", () => "small.toml", async ({ page, desk, control, press, tab, sees, holds, answers }) => {
  await tab("Brain");
  await holds("Brain text", WOLF);
  await control("Brain text").fill(TYPED);
  const theirs = WOLF.replace("goal circle", "goal theirs");
  desk.write("wolf.spar", theirs);
  await page.reload();
  await holds("Brain text", TYPED);
  await sees(".banner", "changed outside");
  await press("Save");
  await sees(".faults", "was not saved");
  await answers(true, () => press("Load it"));
  await holds("Brain text", theirs);
  await page.reload();
  await holds("Brain text", theirs);
  assert.equal(desk.read("wolf.spar"), theirs);
});

scene("forks and changes outlast a reload and a restart, and are not dropped unasked", () => "small.toml", async (tools) => {
  const { page, desk, control, press, tab, sees, holds, answers, time, endsAs, openTab, stopServer, startServer } = tools;
  const [plain, tuned] = [[], ["--set", "wolf.param.pounce=3"]].map((flags) => desk.run("run", "small.toml", ...flags).digest);
  await press("Fork");
  await control("pounce").fill("3");
  await endsAs(tuned);
  await scrubTo(page, 40);
  /** @param {ReturnType<typeof user>} tools */
  const findsBoth = async ({ sees, endsAs, press }) => {
    await sees("figcaption", "pounce = 3");
    await endsAs(tuned);
    await press("Ask and tune future A");
    await endsAs(plain);
    await press("Ask and tune future B");
  };
  await page.reload();
  await findsBoth(tools);
  assert.equal(await time(), 40);

  await tab("Setup");
  await control("Seed").fill("2");
  assert.match(await answers(false, () => control("Seed").press("Enter")), /Drop both futures/);
  await holds("Seed", "1");
  await findsBoth(tools);

  const second = await openTab();
  await second.press("Keep only future A");
  await second.page.close();
  await findsBoth(tools);

  await stopServer("SIGKILL");
  await startServer("another port");
  const third = await openTab(true);
  await findsBoth(third);
  await third.answers(true, () => third.press("Start again"));
  await third.endsAs(plain);
  await loaded(third.page);
  assert.equal(await third.control("Map").count(), 1);
  await tab("Watch");
  await sees(".banner", "The server has stopped");
});

scene("a game outlasts a reload, a second tab and Ctrl-C", () => "hunt", async ({ page, desk, press, tab, sees, openTab, stopServer, startServer }) => {
  /** @param {import("playwright-core").Page} page */
  const tick = async (page) => parseInt(String(await page.textContent("[data-dial=tick]")));
  await tab("Play");
  await press("Start the game");
  await press("Go");
  await sees("[data-dial=tick]", /^\d\d/);
  await page.reload();
  await sees(".cover", "Paused");
  const reached = await tick(page);
  assert.ok(reached >= 10);

  const second = await openTab();
  await second.tab("Play");
  await second.press("Start the game");
  await second.press("Discard");
  await second.sees(".unfinished", "wolf.1 in hunt");
  await second.press("Take it up");
  await sees(".placard", "goes on in another tab");
  assert.equal(await tick(second.page), reached);
  await second.page.close();
  await press("Go on here");
  await sees(".cover", "Paused");

  await stopServer("SIGINT");
  await sees(".placard", "The game was interrupted");
  assert.equal(JSON.parse(desk.read("games/hunt-1.jsonl").split("\n", 1)[0]).last_tick, reached);
  await startServer("another port");
  const third = await openTab(true);
  await third.tab("Play");
  await third.press("Take it up");
  assert.equal(await tick(third.page), reached);
  await third.press("End and save");
  await third.sees(".saved", "games/hunt-2.jsonl");
});

scene("two recordings that are saved at once get two names", () => "short.toml", async ({ page, desk, tab, sees }) => {
  await tab("Result");
  await page.getByRole("button", { name: "Save as a recording" }).evaluate((save) => [save.click(), save.click()]);
  await sees(".notice", "recordings/run-2.jsonl");
  assert.equal(desk.read("recordings/run-1.jsonl"), desk.read("recordings/run-2.jsonl"));
});
