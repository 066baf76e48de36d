// How soon the language server gives a long brain's errors after a change. It prints a row of docs/figures.md.

import { Desk } from "../tests/browser/harness.js";
import { connect } from "../tests/editors/client.js";

const goal = (number) => `param k${number} = evolve(1) in 0 .. 2
goal g${number} for t in hostiles {
    when can_fight and count(c for c in hostiles when c.range < ${number} nm) < 3
    desire k${number} * evolve(ramp(t.range, 60 nm, 10 nm))
    do phases {
        probe { fly(t.bearing + 40 deg, 400 kt); when t.range < 30 nm goto commit }
        commit { within 20 s { lock(t); fire(t) } }
    }
}

`;
const brain = `role fighter\nuse "fighter"\n${Array.from({ length: 50 }, (_, number) => goal(number)).join("")}`;

const desk = new Desk("target/release/sparrer");
const editor = await connect(desk);
const [changes, empties] = [[], []];
for (let round = 0; round < 100; round++) {
  for (const [times, text] of [[changes, `${brain}let typing = (${round} +\nlet wrong = nothing`], [empties, "role fighter\ndo fly_to(nothing)"]]) {
    const began = performance.now();
    if ((await editor.type("long.spar", text)).length === 0) throw new Error("no error was found");
    times.push(performance.now() - began);
  }
}
await editor.close();
desk.remove();
const [median, worst, floor] = [[changes, 50], [changes, 99], [empties, 50]].map(([times, rank]) => times.sort((a, b) => a - b)[rank].toFixed(1));
console.log(`| From a change of a 500-line brain with 100 holes, which uses \`fighter\`, to its errors | ${median} ms | at worst ${worst} ms in 100 changes; ${floor} ms for two lines |`);
