// What only the JavaScript wrapper can get wrong: its errors, its view of a memory that grows, and its allocations.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { GCProfiler, getHeapSpaceStatistics } from "node:v8";
import { Agent, Brain, Recorder, deliver } from "../web/src/index.js";
import { SOURCE, Shell } from "./harness.js";

const EXPORT = readFileSync(`${SOURCE}/tests/fixtures/format-1/export.json`, "utf8");
const brain = await Brain.load(EXPORT);
const near = (...ranges) => ({ health: 1, attacker: null, intruders: ranges.map((range, id) => ({ id, range, is_armed: null })) });
const refusal = (message) => ({ name: "SparrerError", message });

test("bad input is an error with a message, after which all goes on", async () => {
  const agent = new Agent(brain);
  await assert.rejects(Brain.load(EXPORT.replace('"format": 1', '"format": 2')), refusal(/newer runtime/));
  await assert.rejects(Brain.load(JSON.parse(EXPORT)), refusal(/text or bytes/));
  for (const [work, words] of [
    [() => agent.update(new Float64Array(3)), /3 numbers/],
    [() => agent.update(null), /an object/],
    [() => agent.update({ ...near(), health: undefined }), /`health` .* missing/],
    [() => agent.update({ health: 1, intruders: [] }), /`attacker` needs/],
    [() => agent.update({ ...near(), intruders: [{ id: 1, rnage: 2 }] }), /`intruders.range` .* missing/],
    [() => agent.report(0, "done"), /none of active/],
    [() => agent.report(-1, "failed"), /whole number/],
    [() => agent.hear(null), /needs a signature/],
    [() => agent.setParam(3, 1), /must be a string/],
    [() => agent.setParam("sight", "far"), /finite/],
    [() => new Agent(agent), /no brain/],
    [() => new Agent(brain, { seed: -1 }), /seed/],
    [() => Agent.restore(brain, "{}"), /not a saved agent/],
    [() => deliver([agent, brain]), /no agent/],
    [() => new Recorder().mark({ circle: [0, 0] }), /finite/],
    [() => new Recorder().mark({ square: [0, 0] }), /none of point/],
  ]) assert.throws(work, refusal(words));
  assert.deepEqual(agent.update(near(20, 2)), [{ name: "chase", arguments: [1] }]);
  agent.free();
  agent.free();
  assert.throws(() => agent.update(near()), refusal(/freed/));
});

test("a call is delivered, and scores are read, while the memory grows", () => {
  const team = [0, 1].map((seat) => new Agent(brain, { seat }));
  team[1].setTactic("keen");
  team[0].update(near(...Array(100_000).fill(50), 2));
  deliver(team);
  team[1].update(near(...Array(100_001).fill(50)));
  assert.deepEqual(team[0].orders.map(({ signature, to, sender }) => [signature, to, sender]), [[brain.signature("alarm"), "team", 0]]);
  assert.deepEqual(team[1].scores.find(({ name }) => name === "help"), { name: "help", item: 0, desire: 0.6 });
  assert.equal(team[1].getParam("sight"), 14);
});

test("the deepest brain that the limits allow fits the module's stack", async () => {
  const desk = new Shell();
  const lets = Array.from({ length: 250 }, (_, depth) => `let a${depth + 1} = -a${depth}`).join("\n");
  desk.write("deep.spar", `role wolf\nlet a0 = ${"(".repeat(250)}2 rad${")".repeat(250)}\n${lets}\ndo ${"first { ".repeat(250)}steer(a250)${" }".repeat(250)}`);
  desk.run("export", "deep.spar", "--out", "deep.json");
  const deep = await Brain.load(desk.read("deep.json"));
  assert.deepEqual(new Agent(deep).update(new Float64Array(deep.sensors.length + deep.lists.length)), [{ name: "steer", arguments: [2] }]);
});

test("a warm update with numbers allocates nothing", () => {
  const team = [0, 1].map((seat) => new Agent(brain, { seat }));
  const senses = [[0], [1, 4, 2.5, 0], [2, 4, 7.5, 0, 5, 1.25, 1]].map((list) => Float64Array.of(1, NaN, NaN, NaN, ...list));
  const young = () => getHeapSpaceStatistics().find((space) => space.space_name === "new_space").space_used_size;
  /** Bytes for each update, or Infinity if the collector had to run. */
  function allocated(pick, updates = 100_000) {
    const profiler = new GCProfiler();
    profiler.start();
    const before = young();
    for (let update = 0; update < updates; update++) {
      const agent = team[update & 1];
      if (agent.update(pick(update)).length > 0 && update % 3 === 0) agent.report(0, "completed");
      if (update & 1) deliver(team);
    }
    const bytes = young() - before;
    return profiler.stop().statistics.length > 0 ? Infinity : bytes / updates;
  }
  // Code that the engine has not optimised yet allocates, so it has until that is done.
  const isFree = (pick, tries) => Array.from({ length: tries }).some(() => allocated(pick) < 0.5);
  assert.ok(isFree((update) => senses[(update >> 4) % 3], 50));
  assert.ok(!isFree((update) => near(update), 1), "senses by name allocate, so the measure must see that");
});
