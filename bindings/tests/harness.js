// An empty folder outside the checkout, in which commands run as a user would type them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { after } from "node:test";
import { Desk } from "../../tests/browser/harness.js";

export const SOURCE = resolve(import.meta.dirname, "../..");
export const SANITIZER = "-g -fsanitize=address,undefined -fno-sanitize-recover=all -Wall -Wextra -Werror";
/** What Cargo has built for the checkout is used again. */
const ENVIRONMENT = {
  ...process.env,
  SOURCE,
  CARGO_TARGET_DIR: join(SOURCE, "target"),
  PATH: [join(SOURCE, "target/debug"), join(SOURCE, "node_modules/.bin"), process.env.PATH].join(delimiter),
  npm_config_audit: "false",
};

export class Shell extends Desk {
  /** @param {Record<string, string>} [environment] */
  constructor(environment) {
    super();
    this.environment = { ...ENVIRONMENT, ...environment };
    after(this.remove);
  }

  /** @type {(script: string, status?: number) => string} Gives all that it prints. */
  shell(script, status = 0) {
    const ended = spawnSync("bash", ["-euo", "pipefail", "-c", script], { cwd: this.folder, env: this.environment, encoding: "utf8" });
    const printed = ended.stdout + ended.stderr;
    assert.equal(ended.status, status, `${script}\n${printed}`);
    return printed;
  }
}

/** @type {(page: string, language: string) => string[]} The blocks of code in a page of the manual. */
export function blocksOf(page, language) {
  const blocks = readFileSync(join(SOURCE, "docs", page), "utf8").matchAll(/^```(\w+)\n(.*?)^```/gms);
  return [...blocks].filter((block) => block[1] === language).map((block) => block[2]);
}

/** @type {(page: string, language: string, file: string) => void} Each line that the page shows in this language is one of the file's. */
export function assertQuotes(page, language, file) {
  const [code, shown] = [readFileSync(join(SOURCE, file), "utf8"), blocksOf(page, language).join("")];
  assert.ok(shown, page);
  for (const line of shown.split("\n")) assert.ok(code.includes(line.trim()), `${page}: ${line}`);
}
