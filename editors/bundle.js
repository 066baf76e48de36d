// Bundles a script with the packages that it imports, under the licence of each.

import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

function licence(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  return `${name} ${version}\n\n${readFileSync(`${folder}/${file}`, "utf8").replaceAll("\r", "").trim()}`;
}

export async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({ entryPoints: [entry], bundle: true, minify: true, write: false, metafile: true, legalComments: "none", ...options });
  const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  const licences = [...new Set(folders)].sort().map(licence).join("\n\n\n").replaceAll("*/", "* /");
  return `/*! Built from ${entry}. It holds these packages.\n\n${licences}\n*/\n${outputFiles[0].text}`;
}
