// Starts `sparrer lsp` for the brains that VS Code opens.

import { window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

/** @type {LanguageClient | undefined} */
let client;

/** @param {import("vscode").FileSystemWatcher} fileEvents */
async function start(fileEvents) {
  await deactivate();
  const command = workspace.getConfiguration("sparrer").get("path") || "sparrer";
  client = new LanguageClient("sparrer", "Sparrer", { command, args: ["lsp"] }, {
    documentSelector: [{ language: "spar", scheme: "file" }, { language: "spar", scheme: "untitled" }],
    synchronize: { fileEvents },
  });
  await client.start().catch(() => window.showErrorMessage(`Cannot start ${command}. Install Sparrer, or give its place in the setting sparrer.path.`));
}

/** @param {import("vscode").ExtensionContext} context */
export async function activate({ subscriptions }) {
  const files = workspace.createFileSystemWatcher("**/*.{spar,role.json}");
  subscriptions.push(files, workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("sparrer") && start(files)));
  await start(files);
}

export async function deactivate() {
  if (client?.isRunning()) await client.stop();
}
