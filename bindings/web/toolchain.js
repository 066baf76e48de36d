// Finds a Rust compiler for other targets: the usual one if it has them, and else conda-forge's, if micromamba is there to fetch it.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const ROOT = resolve(import.meta.dirname, "../..");
const PREFIX = join(ROOT, "target/conda-rust");
const CONDA_RUST = "rust=1.96";

/** @type {(message: string) => never} */
export const fail = (message) => {
  console.error(message);
  process.exit(1);
};

/** @type {(rustc: string, target: string) => boolean} */
function has(rustc, target) {
  const asked = spawnSync(rustc, ["--print=target-libdir", `--target=${target}`], { encoding: "utf8" });
  return asked.status === 0 && existsSync(asked.stdout.trim());
}

/** @param {string[]} targets Gives the environment in which Cargo builds for all of them. */
export function environmentFor(targets) {
  if (targets.every((target) => has(process.env.RUSTC ?? "rustc", target))) return process.env;
  const RUSTC = join(PREFIX, "bin/rustc");
  if (!targets.every((target) => has(RUSTC, target))) {
    const missing = `Rust lacks the target ${targets.join(" or ")}. Install Rust, and run: rustup target add ${targets.join(" ")}`;
    if (spawnSync("micromamba", ["--version"]).status !== 0) fail(missing);
    console.error(`Rust lacks the target ${targets.join(" or ")}, so micromamba installs conda-forge's Rust in ${PREFIX}`);
    const packages = [CONDA_RUST, ...targets.map((target) => `rust-std-${target}`)];
    const words = [existsSync(RUSTC) ? "install" : "create", "--yes", "--quiet", "--prefix", PREFIX, "--override-channels", "--channel=conda-forge"];
    if (spawnSync("micromamba", [...words, ...packages], { stdio: ["ignore", 2, 2] }).status !== 0) fail(missing);
  }
  return { ...process.env, RUSTC };
}
