// The web's package: its size, and an update of `fighter-paper` against the same goals in Yuka, on the senses of a recorded fight.
// Both sides start from the same JavaScript objects, and hand each command to the same function.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Agent, Brain } from "../bindings/web/src/index.js";
import { Desk } from "../tests/browser/harness.js";
import { Fighter } from "./yuka_peer.js";

const [ROUNDS, NM] = [40, 1852];

execFileSync(process.execPath, ["bindings/web/build.js"], { stdio: "inherit" });
const desk = new Desk("target/release/sparrer");
desk.run("run", "air", "--brain=red=fighter-paper", "--brain=blue=fighter-paper", "--record=fight.jsonl");
desk.run("export", "fighter-paper", "--out=brain.json");
const brain = await Brain.load(desk.read("brain.json"));
desk.write("least.spar", "role fighter; do keep_formation()");
desk.run("export", "least.spar", "--out=least.json");
const leastBrain = await Brain.load(desk.read("least.json"));
const [header, ...frames] = desk.read("fight.jsonl").trim().split("\n").slice(0, -1).map((line) => JSON.parse(line));
desk.remove();

const { role } = header.sides[0];
const fields = Object.fromEntries(role.kinds.map((kind) => [kind.name, ["id", ...kind.fields.map((field) => field.name)]]));

/** Through JSON, so that the objects are as quick to read as a game's own. */
function byName({ readings, lists }) {
  const rest = readings.slice(3);
  const thing = (kind) => Object.fromEntries(fields[kind].map((name) => [name, rest.shift()]));
  const sensors = role.sensors.map(({ name, type }) => [name, fields[type] ? thing(type) : rest.shift()]);
  const items = role.lists.map(({ name, of }, at) => [name, Array.from({ length: (lists[at][1] - lists[at][0]) / fields[of].length }, () => thing(of))]);
  return JSON.parse(JSON.stringify(Object.fromEntries([...sensors.map(([name, value]) => [name, value?.id === null ? null : value]), ...items])));
}

const updates = frames.flatMap((frame) => frame.seats).filter((update) => update.readings);
const lives = header.seats.map(({ seat }) => updates.filter((update) => update.seat === seat).map(byName));

let carriedOut = 0;
const carryOut = (action, argument) => (carriedOut += argument > 0 ? 1 : action.length);

/** Writes what this brain and its actions read, as a game that cares for speed would. The rest stays NaN. */
function handPacker() {
  const [missiles, supporting, contacts, leader, isLed, threat, isThreatened, bearing, a, b] =
    ["self.missiles", "self.supporting", "self.contacts", "leader", "leader.known", "threat", "threat.known", "threat.bearing", "station.a", "station.b"].map((name) => brain.sensors.indexOf(name));
  const [range, supported, engaged] = ["range", "supported", "engaged"].map((name) => fields.contact.indexOf(name));
  const [first, width] = [brain.sensors.length, fields.contact.length];
  const byCount = Array.from({ length: 9 }, (_, count) => new Float64Array(first + count * width + brain.lists.length).fill(NaN, 0, first + 1 + count * width));
  return (senses) => {
    const numbers = byCount[senses.hostiles.length];
    numbers[missiles] = senses["self.missiles"];
    numbers[supporting] = senses["self.supporting"];
    numbers[contacts] = senses["self.contacts"];
    numbers[leader] = senses.leader ? senses.leader.id : NaN;
    numbers[isLed] = 1;
    numbers[threat] = senses.threat ? senses.threat.id : NaN;
    numbers[isThreatened] = senses.threat ? senses.threat.known : 0;
    numbers[bearing] = senses.threat?.known ? senses.threat.bearing : NaN;
    numbers[a] = senses["station.a"].id;
    numbers[b] = senses["station.b"].id;
    numbers[first] = senses.hostiles.length;
    let at = first + 1;
    for (const contact of senses.hostiles) {
      numbers[at] = contact.id;
      numbers[at + range] = contact.range;
      numbers[at + supported] = contact.supported;
      numbers[at + engaged] = contact.engaged;
      at += width;
    }
    return numbers;
  };
}

/** The tests by which the peer's actions end. */
function isDone({ name, arguments: values }, senses) {
  if (name === "fly_to") return (senses["station.a"].id === values[0] ? senses["station.a"] : senses["station.b"]).range < 2 * NM;
  if (name === "lock" || name === "fire") for (const contact of senses.hostiles) if (contact.id === values[0]) return name === "lock" ? contact.locked : contact.supported;
  return false;
}

const sparrer = (pack, runs = brain) => () => {
  const agent = new Agent(runs);
  let commands = [];
  const think = (senses) => {
    for (let index = 0; index < commands.length; index++) if (isDone(commands[index], senses)) agent.report(index, "completed");
    commands = agent.update(pack(senses));
    for (const command of commands) carryOut(command.name, command.arguments.length > 0 ? command.arguments[0] : 0);
  };
  return { think, goal: () => agent.goal?.name };
};
function yuka() {
  const fighter = new Fighter(carryOut);
  return { think: (senses) => fighter.think(senses), goal: () => fighter.running.name };
}
const sides = [yuka, sparrer(handPacker()), sparrer((senses) => senses), sparrer(handPacker(), leastBrain)];

const goals = sides.map((side) => lives.flatMap((life) => {
  const { think, goal } = side();
  return life.map((senses) => (think(senses), goal()));
}));
const least = sides.map(() => Infinity);
for (let round = 0; round < ROUNDS; round++) {
  sides.forEach((side, index) => {
    const [minds, began] = [lives.map(side), performance.now()];
    lives.forEach((life, seat) => life.forEach(minds[seat].think));
    least[index] = Math.min(least[index], ((performance.now() - began) * 1e6) / updates.length);
  });
}
if (!carriedOut) throw new Error("nothing was carried out");

const wasm = readFileSync("bindings/web/sparrer.wasm");
console.log(`| The WebAssembly, gzipped | ${(gzipSync(wasm).length / 1000).toFixed(0)} kB | ${(wasm.length / 1000).toFixed(0)} kB as it is |`);
["as numbers", "by name"].forEach((way, index) => {
  const [own, same] = [least[index + 1], goals[index + 1].filter((goal, at) => goal === goals[0][at]).length / updates.length];
  console.log(`| An update of \`fighter-paper\` in Node, with senses ${way}, against Yuka | ${(least[0] / own).toFixed(2)} times as fast | `
    + `${own.toFixed(0)} ns and ${least[0].toFixed(0)} ns; the same goal in ${(100 * same).toFixed(1)}% of updates |`);
});
console.log(`| The same senses as numbers, for a brain that is one action, against Yuka's five goals | ${(least[0] / least[3]).toFixed(2)} times as fast | ${least[3].toFixed(0)} ns and ${least[0].toFixed(0)} ns |`);
