// Builds sparrer.wasm, and lays the licences beside it. `npm pack` runs this.

import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT, environmentFor, fail } from "./toolchain.js";

const TARGET = "wasm32-unknown-unknown";
const built = resolve(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"));
const words = ["rustc", "--locked", "--package=sparrer-c", "--profile=web", "--crate-type=cdylib", `--target=${TARGET}`, `--target-dir=${built}`];
// Its output goes to stderr, since `npm pack` prints the package's name for scripts to read.
const cargo = spawnSync("cargo", [...words, "--", "-Clink-arg=--compress-relocations"], { cwd: ROOT, env: environmentFor([TARGET]), stdio: ["ignore", 2, 2] });
if (cargo.status !== 0) fail("Cargo could not build the WebAssembly.");

/** @type {(from: string, name: string) => void} One that is there already is left alone, since a program may be reading it. */
function lay(from, name) {
  const to = join(import.meta.dirname, name);
  if (!existsSync(to) || !readFileSync(to).equals(readFileSync(from))) copyFileSync(from, to);
}

lay(join(built, TARGET, "web/sparrer_c.wasm"), "sparrer.wasm");
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) lay(join(ROOT, licence), licence);
