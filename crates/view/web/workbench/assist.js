// Completion and hover in the editor. The server answers both, as it does for the language server.

import { element } from "sparrer/dom";
import { autocompletion, hoverTooltip } from "sparrer/vendor/codemirror";
import { call } from "sparrer/workbench/api";
import { withCode } from "sparrer/workbench/widgets";

/** @import {CompletionContext} from "@codemirror/autocomplete" */
/** @import {EditorState} from "@codemirror/state" */
/** @typedef {{sort: string, form: string, help: string}} Meaning */

/** @param {Meaning} meaning */
const explained = ({ form, help }) => element("div", "meaning", element("code", "", form), help && element("p", "", withCode(help)));

/** @param {() => string} nameOfFile The files that a text uses are looked for beside it. */
export function assistance(nameOfFile) {
  /** @type {(what: string, state: EditorState, at: number) => Promise<any>} */
  const ask = (what, state, at) => call(`brain/${what}`, { name: nameOfFile(), text: state.doc.toString(), at }).catch(() => null);

  /** @param {CompletionContext} context */
  const complete = async (context) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_.]\d*/u)) return null;
    /** @type {{span: [number, number], options: (Meaning & {label: string})[]} | null} */
    const found = await ask("complete", context.state, context.pos);
    const options = found?.options.map((it) => ({ label: it.label, type: it.sort, info: () => explained(it) })) ?? [];
    return found && { from: found.span[0], options, validFor: /^[\p{L}\d_]*$/u };
  };

  const hover = hoverTooltip(async ({ state }, at, side) => {
    /** @type {{span: [number, number], meaning: Meaning} | null} */
    const found = await ask("hover", state, side < 0 ? Math.max(0, at - 1) : at);
    return found && { pos: found.span[0], end: found.span[1], above: true, create: () => ({ dom: explained(found.meaning) }) };
  }, { hideOnChange: true });
  return [autocompletion({ override: [complete], icons: false }), hover];
}
