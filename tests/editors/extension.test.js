// The VS Code extension, as it is packed.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Desk } from "../browser/harness.js";

test("the extension holds its client with the licences, its grammar, and nothing else", () => {
  const desk = new Desk();
  execFileSync("node", ["editors/package.js", desk.path("spar.vsix")]);
  execFileSync("python3", ["-m", "zipfile", "-e", "spar.vsix", "."], { cwd: desk.folder });
  const { main, contributes } = JSON.parse(desk.read("extension/package.json"));
  assert.match(desk.read(`extension/${main}`), /vscode-languageclient[^]*MIT[^]*args:\["lsp"\]/);
  assert.equal(JSON.parse(desk.read(`extension/${contributes.grammars[0].path}`)).scopeName, "source.spar");
  assert.throws(() => desk.read("extension/extension.js"));
  desk.remove();
});
