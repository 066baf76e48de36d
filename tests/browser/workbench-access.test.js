// The workbench works by keyboard alone and without colour, and names from files stay text.

import assert from "node:assert/strict";
import { scene } from "./scene.js";

/** @import {Desk} from "./harness.js" */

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
  await sees(".cm-content", NAME);
  await tab("Setup");
  await choose("Recording", `${NAME}.jsonl`);
  await sees(".headline", NAME);
  await sees(".legend", NAME);
  assert.equal(await page.locator("img:not(.cm-widgetBuffer)").count(), 0);
});

scene("the sides differ in shape, and not only in colour", () => "small.toml", async ({ page }) => {
  const differences = await page.evaluate(async () => {
    const { outlinesOf } = await import("sparrer/glyphs");
    const pen = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
    const points = Array.from({ length: 48 * 48 }, (_, index) => /** @type {const} */ ([(index % 48) / 2 - 11.9, Math.floor(index / 48) / 2 - 11.9]));
    return /** @type {const} */ (["aircraft", "arrow", "missile", "site", "point"]).map((part) => {
      const covers = points.map((point) => [0, 1].filter((side) => pen.isPointInPath(outlinesOf(side)[part], ...point)).length);
      return covers.filter((count) => count === 1).length / covers.filter(Boolean).length;
    });
  });
  assert.ok(differences.every((share) => share > 0.25), `the share of each symbol's area that only one side covers: ${differences}`);
});

scene("a goal's name can be typed into the list of goals to stop at", () => "short.toml", async ({ page, control, sees }) => {
  await control("Goal to stop at").focus();
  await page.keyboard.type("fly_brack");
  await page.keyboard.press("Enter");
  await sees(".chip.halt", "fly_bracket");
  assert.deepEqual([await page.locator(".chip.halt").count(), await control("Map").count()], [1, 1]);
  assert.equal(await page.getByRole("tab", { name: "Truth" }).getAttribute("aria-selected"), "true");
});

const manyGoals = (/** @type {Desk} */ desk) => {
  desk.write("many.toml", 'world = "air"\nduration_s = 420\nblue.brain = "fighter-paper"\n');
  return "many.toml";
};
scene("the goals of two brains have colours that can be told apart", manyGoals, async ({ page, choose, sees }) => {
  const { COLOURS } = await page.evaluate(async () => ({ COLOURS: (await import("sparrer/canvas")).COLOURS }));
  // The browser turns each into OKLab, in which 0.02 can just be seen.
  const places = await page.evaluate((colours) => colours.map((colour) => {
    document.body.style.outlineColor = `oklab(from ${colour} l a b)`;
    return getComputedStyle(document.body).outlineColor.match(/-?[\d.]+(e-\d+)?/g).map(Number);
  }), COLOURS);
  const distances = places.flatMap((one, index) => places.slice(0, index).map((other) => Math.hypot(...one.map((part, axis) => part - other[axis]))));
  assert.ok(Math.min(...distances) > 0.12, String(Math.min(...distances)));
  await choose("Agent", "blue.1");
  await sees(".headline", /\w/);
  const shown = await page.locator(".watch .legend i").evaluateAll((swatches) => swatches.map((swatch) => swatch.style.background));
  assert.ok(shown.length > 2 && new Set(shown).size === shown.length, String(shown));
});
