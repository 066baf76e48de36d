// The help in the workbench's editor.

import assert from "node:assert/strict";
import { scrubTo } from "./harness.js";
import { WOLF, scene } from "./scene.js";

scene("the editor completes, explains, indents and formats", () => "small.toml", async ({ page, control, tab, press, sees, holds }) => {
  await tab("Brain");
  await holds("Brain text", WOLF);
  await control("Brain text").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type("goal rest {\ndesire  1\ndo steer(herd.bea");
  await sees(".cm-completionInfo", "herd.bearing: angle");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "bearing" }).click();
  const typed = `${WOLF}goal rest {\n    desire  1\n    do steer(herd.bearing)\n}`;
  await holds("Brain text", typed);
  await press("Format");
  await holds("Brain text", `${typed.replace("  1", " 1")}\n`);
  await page.locator(".cm-line", { hasText: "param pounce" }).hover({ position: { x: 70, y: 9 } });
  await sees(".cm-tooltip-hover", /param pounce: number.*how much it wants to/);
});

scene("a paused agent's values stand beside the lines, until the text is edited", () => "small.toml", async ({ page, control, tab, sees }) => {
  await tab("Brain");
  await scrubTo(page, 5);
  await sees(".cm-line:has-text('when time') .live", "false");
  await scrubTo(page, 30);
  await sees(".cm-line:has-text('when time') .live", "true");
  await sees(".cm-line:has-text('memory closest') .live", /^[\d.]+ px$/);
  await sees(".cm-line:has-text('goal circle') .live", /runs · ▶ -?[\d.]+ deg/);
  await control("Brain text").focus();
  await page.keyboard.type("#");
  await sees(".file", "not running");
  assert.equal(await page.locator(".live").count(), 0);
});
