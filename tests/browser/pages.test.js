// Opens each kind of page in Chromium, offline, and uses it.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { Desk, drawn, faultsOf, launch, scrubTo } from "./harness.js";

const desk = new Desk();
const sparrer = desk.run;
let browser;

before(async () => (browser = await launch()));
after(async () => {
  await browser.close();
  desk.remove();
});

async function open(name, use) {
  const page = await browser.newPage({ offline: true, viewport: { width: 1280, height: 800 } });
  const faults = faultsOf(page, (url) => /^(file|data):/.test(url));
  await page.goto(pathToFileURL(desk.path(name)).href);
  await page.locator(".time", { hasText: "/" }).waitFor();
  await use(page);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
  assert.deepEqual(faults, []);
  await page.close();
}

const picture = (page, selector) => page.locator(selector).first().evaluate((canvas) => canvas.toDataURL());

const scrubToShare = async (page, share) => scrubTo(page, share * (await page.getAttribute(".scrub", "max")));

test("a search's report has the paper's figures, and plays both hunts", async () => {
  const small = ["search.population=60", "search.generations=3", "validation.starts=5", "test.starts=20"];
  const found = sparrer("evolve", "--out", "search", ...small.flatMap((setting) => ["--set", setting]));
  await open("search/report.html", async (page) => {
    for (const name of ["Program tree", "Fitness by generation", "Living sheep over time", "Tracks", "Notched box plots"]) {
      assert.ok(await page.getByRole("img", { name }).first().isVisible(), name);
    }
    const mean = await page.locator("tbody tr").first().locator("td").nth(1).textContent();
    assert.ok(Math.abs(mean - found.held_out[0].mean) < 0.1);
    assert.deepEqual(await page.locator(".status").allTextContents(), ["46 sheep left", "46 sheep left"]);
    const start = await picture(page, ".stage canvas");
    await page.click(".play");
    await page.waitForFunction(() => document.querySelector(".scrub").valueAsNumber > 10);
    await page.click(".play");
    assert.notEqual(await picture(page, ".stage canvas"), start);
    await scrubToShare(page, 1);
    assert.match(await page.locator(".status").nth(1).textContent(), /all caught/);
  });
});

test("a fight's replay shows goals, scores and the end", async () => {
  const { metrics } = sparrer("run", "air", "--record", "fight.html");
  await open("fight.html", async (page) => {
    assert.match(await page.textContent("#mind"), /Goal: patrol/);
    assert.equal(await page.getByRole("img", { name: "Desirability against range" }).count(), 2);
    const scores = await picture(page, "#scores");
    await page.selectOption("#seat", "1");
    await drawn(page);
    assert.match(await page.textContent("#mind"), /Goal: follow_leader/);
    assert.notEqual(await picture(page, "#scores"), scores);

    await page.click("#timeline", { position: { x: 300, y: 20 + 24 * 5.5 } });
    await drawn(page);
    assert.equal(await page.inputValue("#seat"), "5");
    assert.ok((await page.inputValue(".scrub")) > 30);
    const map = await picture(page, ".stage canvas");
    await page.press(".stage canvas", "+");
    await drawn(page);
    assert.notEqual(await picture(page, ".stage canvas"), map);
    await scrubToShare(page, 1);
    assert.equal(await page.textContent(".status"), `red ${4 - metrics["red.losses"]} · blue ${4 - metrics["blue.losses"]}`);
  });
});

test("large, empty and very short episodes open too", async () => {
  const lines = ["air --set red.count=60 --set blue.count=60", "strike --set red.count=0", "air --set duration_s=0.5", "hunt --set tick_limit=1"];
  for (const line of lines) {
    sparrer("run", ...line.split(" "), "--record", "other.html");
    await open("other.html", async (page) => {
      await page.selectOption("#seat", { index: (await page.locator("#seat option").count()) - 1 });
      for (const share of [0.5, 1]) await scrubToShare(page, share);
      assert.match(await page.textContent("#mind"), /Goal|Lost/);
      if (line.endsWith("0.5")) assert.equal(await page.textContent(".time"), "0:00.5 / 0:00.5");
    });
  }
});

test("names and comments stay text in a comparison", async () => {
  const name = "<img src=x onerror=console.log(1)>.spar";
  desk.write(name, "role wolf # </script><script>console.log(2)</script>\ndo steer(pi)");
  sparrer("compare", "hunt", name, "chaser", "--runs", "4", "--report", "compare.html");
  await open("compare.html", async (page) => {
    const cells = await page.locator("tbody tr").first().locator("td").allTextContents();
    assert.deepEqual([cells[0], cells[6]], [name, "4"]);
    assert.ok(await page.getByText("Paired differences").isVisible());
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a breach's replay opens at its moment and its seat", async () => {
  const rule = "blue.rules.low=self.altitude < 31000 ft or self.number != 1";
  const { warnings } = sparrer("run", "air", "--set", rule, "--set", "duration_s=300", "--record", "breach.html");
  const time = Number(warnings.at(-1).match(/ at ([\d.]+) s/)[1]);
  await open("breach.html", async (page) => {
    const shown = async () => [Number(await page.inputValue(".scrub")), await page.inputValue("#seat")];
    await drawn(page);
    assert.match(await page.textContent(".breaches"), /blue\.1 breaks the rule low/);
    assert.deepEqual(await shown(), [time, "4"]);
    await scrubTo(page, 0);
    await page.getByRole("button", { name: "Show" }).click();
    await drawn(page);
    assert.deepEqual(await shown(), [time, "4"]);
  });
});

test("a roster's gallery shows each opponent in its own fight", async () => {
  const small = ["size=3", "population=20", "generations=4", "training_starts=2", "validation_starts=4", "test_starts=8"];
  const { opponents } = sparrer("roster", "duel", "--out", "roster", ...small.flatMap((setting) => ["--set", `roster.${setting}`]));
  await open("roster/gallery.html", async (page) => {
    await drawn(page);
    assert.deepEqual(await page.locator("figcaption b").allTextContents(), opponents.map(({ label }, index) => `${index + 1}. ${label}`));
    assert.ok(Number(await page.inputValue(".scrub")) > 0, "it opens in the fight");
    await scrubToShare(page, 1);
    const pictures = await page.locator(".gallery canvas").evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
    assert.equal(new Set(pictures).size, 3);
  });
});
