// `bindings/check` on brains that use every part of the language, and on one that it must find different.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { SANITIZER, SOURCE, Shell } from "./harness.js";

const desk = new Shell({ CFLAGS: SANITIZER });
const EVERYTHING = `${SOURCE}/bindings/tests/everything.spar`;

test("one brain names every function and every kind of step", () => {
  const [reference] = desk.run("reference").markdown.split("## In every role");
  const functions = [...reference.matchAll(/^\| `(\w+)\(/gm)].map((row) => `${row[1]}(`);
  const words = "use model param tactic let memory next order task when desire margin weight resume sequence first parallel repeat else within set phases goto send";
  const text = readFileSync(EVERYTHING, "utf8").replaceAll(/#.*/g, "");
  assert.ok(functions.includes("logistic("));
  assert.deepEqual([...functions, ...words.split(" "), "wait(", "wait_until(", "evolve("].filter((word) => !new RegExp(`\\b${word.replace("(", "\\(")}`).test(text)), []);
});

for (const [words, counts] of [
  [`${EVERYTHING}@bold air 1 --set red.param.is_chatty=true --set blue.count=3`, /\d{3} orders, \d{3,} imagined/],
  ["blue=ace air 2 --set blue.skill=novice --set duration_s=400", /\d{3} commands/],
  ["flock hunt 3 --set sheep.count=20 --set tick_limit=300", /^sheep: \d{4} updates/m],
  [`${SOURCE}/examples/heist/evolved.spar ${SOURCE}/examples/heist/heist.toml 4`, /^guard: \d{2,} updates/m],
]) {
  test(`all bindings decide as Sparrer does: ${words.replaceAll(SOURCE, ".")}`, () => {
    const printed = desk.shell(`"$SOURCE/bindings/check" ${words}`);
    assert.match(printed, counts);
    assert.equal(printed.match(/equal, bit for bit/g)?.length, 4);
  });
}

test("a brain that is off in its last bit fails in each binding", () => {
  desk.write("tested.spar", "role wolf; do steer(herd.bearing * 1)");
  desk.write("shipped.spar", "role wolf; do steer(herd.bearing * if(time < 9 tick, 1, 1.0000000000000002))");
  desk.run("export", "shipped.spar", "--out", "shipped.json");
  const printed = desk.shell('"$SOURCE/bindings/check" tested.spar hunt 1 --export shipped.json', 1);
  assert.equal(printed.match(/differs at update \d+ of wolf.1/g)?.length, 4, printed);
});
