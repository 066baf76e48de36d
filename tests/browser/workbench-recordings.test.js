// Recordings and linked runs in the workbench.

import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { test } from "node:test";
import { Desk, faultsOf, loaded, scrubTo } from "./harness.js";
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

/** @type {(desk: Desk, backdrop: object, picture: (tick: number) => object) => string} A recording of a world that this program does not know. */
function ofAnotherWorld(desk, backdrop, picture) {
  desk.run("run", "small.toml", "--set", "tick_limit=40", "--record", "own.jsonl");
  const [header, ...lines] = desk.read("own.jsonl").trim().split("\n").map((line) => JSON.parse(line));
  Object.assign(header, { scenario: { world: "pond" }, backdrop: { world: "pond", pace: 20, ...backdrop } });
  lines.filter((line) => line.kind === "frame").forEach((frame) => Object.assign(frame, picture(frame.tick)));
  desk.write("own.jsonl", [header, ...lines].map((line) => `${JSON.stringify(line)}\n`).join(""));
  return "own.jsonl";
}

/** Gives the mean place of the pixels of a colour, as shares of the map's width and height. */
const whereIs = (map, colour) => map.evaluate((canvas, colour) => {
  const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  pen.drawImage(canvas, 0, 0);
  const { data } = pen.getImageData(0, 0, canvas.width, canvas.height);
  const found = Array.from({ length: data.length / 4 }, (_, at) => at).filter((at) => colour.every((part, index) => data[4 * at + index] === part));
  return [(at) => (at % canvas.width) / canvas.width, (at) => at / canvas.width / canvas.height].map((share) => found.reduce((sum, at) => sum + share(at), 0) / found.length);
}, colour);

for (const [size, isDown] of [[1e-4, false], [1e7, true]]) {
  const pond = (desk) => ofAnotherWorld(desk, { axes: { y_is_down: isDown, headings: [[1, 0], [0, 1]] }, colours: ["#ff00ff"] }, (tick) => ({
    entities: [{ id: 0, shape: "duck", side: 0, x: size * tick, y: size * tick, heading: 0.8, speed: 0 }],
    marks: [{ label: "reeds", x: 0, y: 0, outline: { polygon: [[0, 0], [9 * size, 0], [0, tick * size]] } }],
    events: tick === 38 ? [{ time: tick, kind: "quack", actor: 0, target: 0 }] : [],
  }));
  scene(`any world's marks fill the map, at a scale of ${size}`, pond, async ({ page, control, sees }) => {
    await sees(".status", "wolf 1");
    const start = await whereIs(control("Map"), [255, 0, 255]);
    await scrubTo(page, 39);
    const end = await whereIs(control("Map"), [255, 0, 255]);
    assert.ok(end[0] - start[0] > 0.3 && (end[1] - start[1]) * (isDown ? 1 : -1) > 0.6, `it goes from ${start} to ${end}`);
  });
}

const undrawn = (desk) => ofAnotherWorld(desk, {}, () => ({ entities: [] }));
scene("a world that draws nothing shows its sensors, and tells why without running", undrawn, async ({ page, sees, map }) => {
  await sees(".status", "the actions and sensors of wolf.1");
  const start = await map();
  await scrubTo(page, 20);
  assert.notEqual(await map(), start);
  await page.locator(".score", { hasText: "chase" }).click();
  await sees(".workings", "herd.range");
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
    assert.equal((await fetch(new URL("/", link.url))).status, 403);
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

const drones = (/** @type {Desk} */ desk) => {
  const frames = Array.from({ length: 21 }, (_, time) => `#${time}\n1,T=${time * 2e-5}|0|50\n2,T=${time * 2e-5}|0.001|50`);
  const objects = "1,T=0|0|50,Type=Air+Rotorcraft,Color=Red\n2,T=0|0.001|50,Type=Air+Rotorcraft,Color=Blue\n3,T=1|1|0,Type=Navaid+Static+Bullseye";
  desk.write("drones.raw", `FileType=text/acmi/tacview\nFileVersion=2.2\n0,ReferenceLongitude=10,ReferenceLatitude=50\n#0\n${objects}\n${frames.join("\n")}\n`);
  desk.write("damaged.acmi", "no recording");
  return "drones.raw";
};
scene("a small recording fills the map and plays in real time, and one that fails has none of its notes", drones, async ({ page, control, sees, choose, holds }) => {
  await sees(".status", "red 1 · blue 1");
  assert.equal(await control("Speed").locator(":checked").textContent(), "1×");
  const [red, blue] = await control("Map").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const firstOf = (colour) => data.findIndex((_, at) => at % 4 === 0 && colour.every((part, index) => data[at + index] === part));
    return [[255, 107, 94], [88, 180, 255]].map((colour) => firstOf(colour) / data.length);
  });
  assert.ok(blue > 0 && red - blue > 0.4, `they are at ${blue} and ${red} of the map's height`);

  await sees(".hint", "A recording in");
  await choose("Recording", "damaged.acmi");
  await sees(".faults", "damaged.acmi");
  await sees(".hint", "The map still shows drones.raw");
  assert.equal(await page.locator(".hint", { hasText: "A recording in" }).count(), 0);
  await choose("Scenario", "small.toml");
  await sees(".status", "sheep left");
  await holds("Speed", "1");
});
