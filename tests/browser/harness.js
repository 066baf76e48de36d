// Chromium, and Sparrer in an empty folder. `CHROMIUM` and `SPARRER` name other programs.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @import {Page} from "playwright-core" */

export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((place) => join(place, "chromium")).find(existsSync);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath });
}

export class Desk {
  folder = mkdtempSync(join(tmpdir(), "sparrer-browser-"));

  constructor(program = "target/debug/sparrer") {
    this.program = resolve(process.env.SPARRER ?? program);
  }

  /** @param {string[]} words Gives what the command prints with `--json`. */
  run = (...words) => JSON.parse(execFileSync(this.program, [...words, "--json"], { cwd: this.folder, stdio: "pipe", encoding: "utf8" }));
  /** @param {string} name */
  path = (name) => join(this.folder, name);
  /** @param {string} name */
  read = (name) => readFileSync(this.path(name), "utf8");
  /** @type {(name: string, text: string) => void} */
  write = (name, text) => writeFileSync(this.path(name), text);
  remove = () => rmSync(this.folder, { recursive: true });

  /** @param {string[]} words Starts a link with its workbench. Its `stop` gives what it has printed. */
  async link(...words) {
    const link = spawn(this.program, ["link", ...words, "--ui", "0", "--json"], { cwd: this.folder });
    const printed = once(createInterface(link.stdout), "line");
    const [line] = await once(createInterface(link.stderr), "line");
    const stop = async () => {
      link.kill();
      return JSON.parse((await printed)[0]);
    };
    return { url: line.split(" ").at(-1), stop };
  }

  /** @param {string} opens */
  async serve(opens, port = "0") {
    // On one thread, a search lasts long enough to be stopped, however many cores there are.
    const env = { ...process.env, RAYON_NUM_THREADS: "1" };
    const server = spawn(this.program, ["ui", opens, "--port", port, "--json"], { cwd: this.folder, env, stdio: ["ignore", "pipe", "ignore"] });
    const ended = once(server, "exit");
    const [line] = await once(createInterface(server.stdout), "line");
    /** @param {NodeJS.Signals} [signal] */
    const stop = (signal) => {
      server.kill(signal);
      return ended;
    };
    const { url } = JSON.parse(line);
    if (!url) throw new Error(line);
    return { url: String(url), pid: server.pid, stop };
  }
}

/** @type {(page: Page, isOwn: (url: string) => boolean) => string[]} Fills with the console's words, errors, and requests that go elsewhere. */
export function faultsOf(page, isOwn) {
  const faults = [];
  page.on("console", (message) => faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
  return faults;
}

/** @param {Page} page */
export const drawn = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** @param {Page} page Waits until the run that the workbench shows has all of its frames. */
export async function loaded(page) {
  await page.locator(".theatre[aria-busy=false]:visible").waitFor();
  await drawn(page);
}

/** @type {(page: Page, time: number) => Promise<unknown>} Past the end is the end. */
export async function scrubTo(page, time) {
  await page.locator(".scrub:visible").evaluate((scrub, value) => Object.assign(scrub, { value }).dispatchEvent(new Event("input")), time);
  return drawn(page);
}
