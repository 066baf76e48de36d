// A sentry in a corridor, and an intruder who walks up to it.

import { readFileSync, writeFileSync } from "node:fs";
import { Agent, Brain, Recorder } from "sparrer";

/** @type {Brain<import("./sentry.js").Sentry>} */
const brain = await Brain.load(readFileSync("sentry.json"));
const agent = new Agent(brain, { seed: 7, seat: 0, side: "sentries" });
const recorder = new Recorder();
agent.isTracing = true;

let sentryX = 0;
for (let step = 0, intruderX = 12; step < 5; step++, intruderX -= 1) {
  const intruders = [{ id: 1, range: intruderX - sentryX, is_armed: false }];
  const commands = agent.update({ health: 1, attacker: null, intruders });
  commands.forEach((command, index) => {
    if (command.name === "chase") {
      sentryX += 7;
      agent.report(index, "completed");
    }
  });

  console.log(`${agent.goal?.name} ${agent.goal?.desire.toFixed(2)}: ${commands[0].name}`);

  recorder.add(agent);
  recorder.entity({ id: 0, shape: "sentry", x: sentryX, y: 0 });
  recorder.entity({ id: 1, shape: "intruder", side: "intruders", x: intruderX, y: 0 });
  recorder.mark({ circle: [sentryX, 0], radius: 10, label: "sight" });
  recorder.endFrame(step * brain.period);
}
writeFileSync("fight.jsonl", recorder.text());
