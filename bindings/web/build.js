// Builds sparrer.wasm, and lays the licences beside it. `npm pack` runs this.

import { spawnSync } from "node:child_process";
import { copyFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT, environmentFor, fail } from "./toolchain.js";

const TARGET = "wasm32-unknown-unknown";
const built = resolve(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"));
const words = ["rustc", "--locked", "--package=sparrer-c", "--profile=web", "--crate-type=cdylib", `--target=${TARGET}`, `--target-dir=${built}`];
// Its output goes to stderr, since `npm pack` prints the package's name for scripts to read.
const cargo = spawnSync("cargo", [...words, "--", "-Clink-arg=--compress-relocations"], { cwd: ROOT, env: environmentFor([TARGET]), stdio: ["ignore", 2, 2] });
if (cargo.status !== 0) fail("Cargo could not build the WebAssembly.");

copyFileSync(join(built, TARGET, "web/sparrer_c.wasm"), join(import.meta.dirname, "sparrer.wasm"));
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) copyFileSync(join(ROOT, licence), join(import.meta.dirname, licence));
