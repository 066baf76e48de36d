// Makes a tape's calls through the web's package, and writes the answers. Usage: replay.js EXPORT CALLS ANSWERS. tape.rs has the forms.

import { readFileSync, writeFileSync } from "node:fs";
import { Agent, Brain } from "../web/src/index.js";

const [exported, tape] = process.argv.slice(2, 4).map((path) => new Uint8Array(readFileSync(path)));
const [brain, copy] = [await Brain.load(exported), await Brain.load(exported)];
const STATUSES = /** @type {const} */ (["active", "completed", "failed"]);
const AUDIENCES = /** @type {const} */ (["wingmen", "leader", "team"]);
/** @type {Agent[]} */
const agents = [];
/** @type {number[]} */
const answers = [];

/** @param {readonly {name: string, arguments: readonly number[]}[]} commands */
const put = (commands) => answers.push(commands.length, ...commands.flatMap((it) => [brain.actions.indexOf(it.name), ...it.arguments]));

/** @type {(agent: Agent, senses: Float64Array) => void} */
function update(agent, senses) {
  const commands = agent.update(senses);
  const { goal, orders } = agent;
  answers.push(brain.goals.indexOf(goal?.name ?? ""), goal?.item ?? -1);
  put(commands);
  answers.push(orders.length, ...orders.flatMap((it) => [it.signature, AUDIENCES.indexOf(it.to), it.sender, ...it.arguments]));
}

/** @type {((agent: Agent, numbers: Float64Array) => unknown)[]} In the order of `Call`. One that gives an agent replaces its own. */
const CALLS = [
  (_, [seat, high, low, ...side]) => new Agent(brain, { seed: (BigInt(high) << 32n) | BigInt(low), seat, side: String.fromCharCode(...side) }),
  update,
  (agent, [command, status]) => agent.report(command, STATUSES[status]),
  (agent, [signature, to, sender, ...values]) => agent.hear({ signature, to: AUDIENCES[to], sender, arguments: values }),
  (agent, numbers) => put(agent.imagine(numbers[0], numbers.subarray(2), numbers[1] < 0 ? null : numbers[1])),
  (agent, [contact, command, status]) => agent.reportImagined(contact, command, STATUSES[status]),
  (agent) => agent.retire(),
  (agent, [periods]) => agent.setClock(periods),
  (agent, [tactic]) => agent.setTactic(brain.tactics[tactic]),
  (agent, [param, value]) => agent.setParam(brain.params[param], value),
  (agent) => Agent.restore(brain, agent.save()),
  (agent) => (agent.brain = copy),
];

const calls = new Float64Array(tape.buffer);
for (let at = 0; at < calls.length; at += 3 + calls[at + 2]) {
  const [call, index, count] = calls.subarray(at, at + 3);
  const made = CALLS[call](agents[index], calls.subarray(at + 3, at + 3 + count));
  if (made instanceof Agent) {
    agents[index]?.free();
    agents[index] = made;
  }
}
writeFileSync(process.argv[4], Float64Array.from(answers));
