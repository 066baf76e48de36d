// Packs the VS Code extension into the file that is named.

import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { bundle } from "./bundle.js";

const folder = mkdtempSync(join(tmpdir(), "spar-"));
try {
  cpSync("editors/spar", folder, { recursive: true });
  writeFileSync(join(folder, "extension.cjs"), await bundle("editors/spar/extension.js", { format: "cjs", platform: "node", external: ["vscode"] }));
  writeFileSync(join(folder, "LICENSE"), ["LICENSE-MIT", "LICENSE-APACHE"].map((file) => readFileSync(file, "utf8")).join("\n\nOr, at your option:\n\n"));
  writeFileSync(join(folder, ".vscodeignore"), "extension.js\n");
  await createVSIX({ cwd: folder, packagePath: resolve(process.argv[2]), dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(folder, { recursive: true });
}
