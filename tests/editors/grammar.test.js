// The TextMate grammar, run by VS Code's own engine, against what the program says of its language.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { Desk } from "../browser/harness.js";

const read = (path) => readFileSync(path, "utf8");
const { scopeName, path } = JSON.parse(read("editors/spar/package.json")).contributes.grammars[0];
const source = read(`editors/spar/${path}`);
await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({ onigLib: Promise.resolve(oniguruma), loadGrammar: async () => textmate.parseRawGrammar(source, path) });
const grammar = await registry.loadGrammar(scopeName);

const desk = new Desk();
after(desk.remove);
const reference = desk.run("reference").markdown;

/** Each token that is not blank, with its innermost scope. */
function tokens(text) {
  let stack = textmate.INITIAL;
  const all = text.split("\n").flatMap((line) => {
    const found = grammar.tokenizeLine(line, stack);
    stack = found.ruleStack;
    return found.tokens.map(({ startIndex, endIndex, scopes }) => [line.slice(startIndex, endIndex).trim(), scopes.at(-1).replace(/\.spar$/, "")]);
  });
  assert.equal(stack.depth, 1, "a bracket was left open");
  return all.filter(([word]) => word);
}

const scopeOf = (word, text) => tokens(text).find(([found]) => found === word)?.[1];

/** The words that the parser offers in the place of `zzzzzz`. */
function offered(text) {
  desk.write("wrong.spar", `role fighter\n${text}`);
  const { stdout } = spawnSync(desk.program, ["check", desk.path("wrong.spar"), "--json"], { encoding: "utf8" });
  return JSON.parse(stdout).errors[0].help.match(/^choose from: (.*)/)[1].split(", ");
}

/** The choices of the grammar's bracket that has this word. */
const listedWith = (word) => source.match(new RegExp(`\\(([\\w|]*\\b${word}\\b[\\w|]*)\\)`))[1].split("|").sort();

test("it has the parser's keywords, and no others", () => {
  const declarations = offered("zzzzzz").filter((word) => !["use", "do"].includes(word));
  assert.deepEqual(listedWith("tactic"), ["role", ...declarations].sort());
  assert.deepEqual(listedWith("desire"), offered("goal g { zzzzzz 1 }").sort());
  assert.deepEqual(listedWith("parallel"), offered("do zzzzzz { wait(1 s) }").sort());
});

test("it has the reference's functions and units", () => {
  const common = reference.slice(0, reference.indexOf("## The role"));
  assert.deepEqual(listedWith("atan2"), [...common.matchAll(/^\| `(\w+)\(/gm)].map((row) => row[1]).sort());
  const units = [...reference.matchAll(/Its units are (.*)\./g)].flatMap((line) => line[1].match(/\w+/g));
  assert.ok(units.includes("nm") && units.includes("px"));
  for (const unit of units) assert.equal(scopeOf(unit, `let x = 2 ${unit}`), "keyword.other.unit");
});

test("a word is a keyword only where the language takes it as one", () => {
  const cases = [
    ["weight", "goal g { weight 2 }", "keyword.control"],
    ["weight", "let x = weight * 2", "variable.other"],
    ["weight", "tactic t { weight = 2 }", "variable.other"],
    ["desire", "let x = (1 +\n    desire)", "variable.other"],
    ["first", "do first { a() }", "keyword.control"],
    ["first", "let x = first + 1", "variable.other"],
    ["min", "let x = min(a, b)", "support.function"],
    ["min", "let x = 5 min", "keyword.other.unit"],
    ["in", "param p = 1 in 0..2", "keyword.other"],
    ["..", "param p = 1 in 0..2", "keyword.operator"],
    ["next", "memory m = 0 next -m", "keyword.other"],
    ["for", "goal g for c in hostiles {}", "keyword.other"],
    ["without", 'use "a # b.spar" without patrol', "keyword.other"],
    ["for", "let x = count(c for c in hostiles when c.range < 3)", "keyword.other"],
    ["when", "let x = count(c for c in hostiles when c.range < 3)", "keyword.other"],
    ["if", "do if a { b() } else { goto c }", "keyword.control"],
    ["goto", "p { when a > 1 goto q }", "keyword.control"],
    ["within", "do within 2 s { set a = 1 }", "keyword.control"],
    ["to", "do send help() to team", "keyword.other"],
    ["send", "do send flank(c)", "keyword.control"],
    ["language", "language 1", "storage.type"],
    ["brain", 'brain "copy.spar" {', "storage.type"],
    ["evolve", "do steer(evolve())", "keyword.control.hole"],
    ["contact", "let f(c: contact) = 1", "support.type"],
    ["1.5e-3", "let x2 = 1.5e-3", "constant.numeric"],
    ["# do (", "do a() # do (", "comment.line.number-sign"],
  ];
  for (const [word, text, scope] of cases) assert.equal(scopeOf(word, text), scope, text);
});

test("every word of the built-in brains has a scope", () => {
  const folders = readdirSync("worlds").map((world) => `worlds/${world}/library/brains`);
  for (const name of folders.flatMap((folder) => readdirSync(folder).map((file) => `${folder}/${file}`))) {
    const all = tokens(read(name));
    assert.deepEqual(all.filter(([word, scope]) => scope === "source" && /\w/.test(word)), [], name);
    assert.ok(all.some(([word, scope]) => word === "role" && scope === "storage.type"), name);
  }
});
