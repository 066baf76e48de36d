// Recordings and linked runs in the workbench.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { Desk, faultsOf, loaded } from "./harness.js";
import { newPage, scene, user } from "./scene.js";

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
  const [desk, page] = [new Desk(), await newPage()];
  const sink = createSocket("udp4").bind(0, "127.0.0.1").unref();
  await once(sink, "listening");
  const link = await desk.link("air", "--listen", "0", "--send", String(sink.address().port), "--speed", "5", "--record", "live.jsonl");
  const faults = faultsOf(page, (url) => url.startsWith("http://127.0.0.1:"));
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
