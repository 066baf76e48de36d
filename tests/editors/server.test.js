// The language server, as an editor meets it.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { URI } from "vscode-uri";
import { Desk } from "../browser/harness.js";
import { connect } from "./client.js";

function session(name, use) {
  test(name, async () => {
    const desk = new Desk();
    const editor = await connect(desk);
    try {
      await use(editor, desk);
    } finally {
      assert.equal(await editor.close(), 0);
      desk.remove();
    }
  });
}

const within = (text, { start, end }) => text.split(/\r?\n/)[start.line].slice(start.character, end.character);
const BASE = "role fighter\nparam keen = 1 # how much it *wants* to\ngoal idle { desire keen; do fly_to(home) }\n";
const USER = 'role fighter\nuse "my base é.spar"\ngoal chase for t in hostiles { desire 2 * keen; do pursue(t) }\n';

session("a syntax error and a wrong name are both marked, in UTF-16", async ({ type }) => {
  const text = "role fighter\r\ngoal 𝒜é { desire 1 + *; do fly_to(home) }\r\ngoal 𝒜𝒜 { desire 1; do fly_to(hoem) }";
  const errors = await type("a.spar", text);
  assert.deepEqual(errors.map(({ range }) => [range.start.line, within(text, range)]), [[1, "*"], [2, "hoem"]]);
  assert.match(errors[1].message, /did you mean `home`/);
  assert.deepEqual((await type("a.spar", "role fighter\ndo sequence { fly(0 deg, 400 kt); wait(1 s) }")).map((it) => it.severity), [2]);
});

session("it completes, explains and finds names across use, also in unsaved text", async ({ type, ask, uriOf, nextErrors }, desk) => {
  desk.write("my base é.spar", BASE);
  const text = `${USER}let f(c: contact) = c.`;
  await type("user.spar", text);
  const range = (await ask("Completion", "user.spar")).find((item) => item.label === "range");
  assert.deepEqual([range.detail, range.documentation.value.split(".")[0]], ["contact.range: length", "Its distance from me"]);
  assert.equal((await ask("Hover", "user.spar", "* ke")).contents.value, "```spar\nparam keen: number = 1\n```\nhow much it \\*wants\\* to.");
  const found = await ask("Definition", "user.spar", "* ke");
  assert.deepEqual([URI.parse(found.uri).toString(), within(BASE, found.range)], [uriOf("my base é.spar"), "keen"]);

  await type("user.spar", USER);
  const errors = nextErrors("user.spar");
  await type("my base é.spar", BASE.replace("desire keen", "desire nope"));
  assert.deepEqual((await errors).map((it) => [it.range.start.line, it.message.split(";")[0]]), [[1, "my base é.spar, line 3: unknown name `nope`"]]);
});

session("a built-in's name leads to a copy of it, and cannot be renamed", async ({ type, ask }) => {
  await type("a.spar", 'role fighter\nuse "fighter"\nparam bingo = 0.4\nlet ready = can_fight');
  const { uri, range } = await ask("Definition", "a.spar", "= can");
  assert.equal(within(readFileSync(URI.parse(uri).fsPath, "utf8"), range), "can_fight");
  await assert.rejects(ask("Rename", "a.spar", "param bin", { newName: "low" }), /built-in `fighter`/);
  await assert.rejects(ask("Rename", "a.spar", "let rea", { newName: "leash" }), /cannot become/);
});

session("a rename reaches the used file, and the other brains that use it", async ({ type, ask }, desk) => {
  const others = { "my base é.spar": BASE, "deep/other.spar": 'role fighter\nuse "../my base é.spar"\nparam keen = 3\ntactic t { keen = 4 }\n' };
  mkdirSync(desk.path("deep"));
  Object.entries(others).forEach(([name, text]) => desk.write(name, text));
  desk.write("unrelated.spar", BASE);
  desk.write("reader.spar", 'role fighter\nmodel foe = "my base é.spar"\ngoal g { when nearest.intent == foe.idle; desire 1; do fly_to(home) }');
  await type("user.spar", USER);
  const counted = async (edit) => Object.entries((await edit).changes).map(([uri, edits]) => [URI.parse(uri).path.split("/").at(-1), edits.length]).sort();
  assert.deepEqual(await counted(ask("Rename", "user.spar", "* ke", { newName: "eager" })), [["my base é.spar", 2], ["other.spar", 2], ["user.spar", 1]]);
  await type("my base é.spar", BASE);
  desk.write("both.spar", desk.read("reader.spar").replace("model", 'use "my base é.spar"\nmodel'));
  assert.deepEqual(await counted(ask("Rename", "my base é.spar", "goal id", { newName: "rest" })), [["both.spar", 1], ["my base é.spar", 1], ["reader.spar", 1]]);
  assert.deepEqual(await type("shared.spar", "role fighter\nparam k = 1"), []);
});

session("it knows a user's role from its table, and runs nothing", async ({ type, ask }, desk) => {
  desk.write("pole.py", "open('ran', 'w')");
  desk.write("pole.toml", 'world = "python:pole:Pole"');
  desk.write("pole.role.json", JSON.stringify({ format: 1, name: "pole", period: 1, sensors: [{ name: "tilt", type: "angle" }], actions: [{ name: "push" }] }));
  assert.deepEqual(await type("brains/new.spar", "role pole\ngoal g { when tilt > 1 deg; desire 1; do push() }"), []);
  assert.ok((await ask("Completion", "brains/new.spar", "when ")).some((item) => item.label === "tilt"));
  assert.ok(!existsSync(desk.path("ran")));
});

session("it formats, and half-typed text never stops it", async ({ type, ask }) => {
  const options = { options: { tabSize: 4, insertSpaces: true } };
  await type("a.spar", "role wolf\ndo  steer( 1deg )");
  assert.equal((await ask("DocumentFormatting", "a.spar", "", options))[0].newText, "role wolf\ndo steer(1 deg)\n");
  const whole = readFileSync("worlds/air/library/brains/state-machine.spar", "utf8");
  for (let end = 0; end < whole.length; end += 23) {
    await type("a.spar", whole.slice(0, end));
    assert.ok(Array.isArray(await ask("Completion", "a.spar")));
    await Promise.all([ask("Hover", "a.spar"), ask("Definition", "a.spar"), ask("DocumentFormatting", "a.spar", "", options)]);
  }
  type("a.spar", "role wolf # \ud83d");
  assert.deepEqual(await type("a.spar", whole), []);
  assert.equal((await type("a.spar", 'role wolf\nuse "gone.spar"\ndo steer(1 +)')).length, 2);
});
