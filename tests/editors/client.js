// Drives `sparrer lsp` with Microsoft's library for the protocol.

import { spawn } from "node:child_process";
import { once } from "node:events";
import * as lsp from "vscode-languageserver-protocol/node";
import { URI } from "vscode-uri";

export async function connect(desk) {
  const server = spawn(desk.program, ["lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const link = lsp.createProtocolConnection(new lsp.StreamMessageReader(server.stdout), new lsp.StreamMessageWriter(server.stdin));
  const [waiting, texts, versions] = [new Map(), new Map(), new Map()];
  const uriOf = (name) => URI.file(desk.path(name)).toString();
  link.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, diagnostics }) => waiting.get(uri)?.(diagnostics));
  link.listen();
  await link.sendRequest(lsp.InitializeRequest.type, { processId: null, capabilities: {}, rootUri: uriOf("") });
  await link.sendNotification(lsp.InitializedNotification.type, {});
  const nextErrors = (name) => new Promise((done) => waiting.set(uriOf(name), done));
  return {
    uriOf,
    nextErrors,
    /** Opens or changes a document, and gives its errors. */
    async type(name, text) {
      const [uri, errors, version] = [uriOf(name), nextErrors(name), (versions.get(name) ?? 0) + 1];
      if (version === 1) await link.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument: { uri, languageId: "spar", version, text } });
      else await link.sendNotification(lsp.DidChangeTextDocumentNotification.type, { textDocument: { uri, version }, contentChanges: [{ text }] });
      texts.set(name, text);
      versions.set(name, version);
      return errors;
    },
    /** At the end of the first `words` in a document, or at the end of its text. */
    ask(request, name, words, more = {}) {
      const text = texts.get(name);
      const lines = text.slice(0, words ? text.indexOf(words) + words.length : undefined).split(/\r?\n/);
      return link.sendRequest(lsp[`${request}Request`].type, { textDocument: { uri: uriOf(name) }, position: { line: lines.length - 1, character: lines.at(-1).length }, ...more });
    },
    /** Gives the exit code. */
    async close() {
      const ended = once(server, "exit");
      await link.sendRequest(lsp.ShutdownRequest.type);
      await link.sendNotification(lsp.ExitNotification.type);
      const [code] = await ended;
      link.dispose();
      return code;
    },
  };
}
