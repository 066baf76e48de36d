// Writes the workbench's copy of CodeMirror, so that building Sparrer needs no Node. With --check it only compares.

import { readFileSync, writeFileSync } from "node:fs";
import { bundle } from "../bundle.js";

const TARGET = "crates/view/web/vendor/codemirror.js";
const code = await bundle("editors/codemirror/parts.js", { format: "esm" });
if (!process.argv.includes("--check")) writeFileSync(TARGET, code);
if (readFileSync(TARGET, "utf8") !== code) throw new Error(`${TARGET} is not what the lock file gives; run "npm run codemirror"`);
