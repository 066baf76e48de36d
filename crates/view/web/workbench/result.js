// The metrics of one run, or of two futures side by side.

import { element } from "sparrer/dom";
import { figure, withCode } from "sparrer/workbench/widgets";

/** @import {Result} from "sparrer/workbench/feed" */

/** @param {(Result | null)[]} results One that is not there yet is left blank. */
export function resultTable(results) {
  const names = Object.keys(results.find(Boolean)?.metrics ?? {});
  const rows = names.map((name) => {
    const values = results.map((result) => (result ? figure(result.metrics[name]) : "…"));
    return element("tr", new Set(values).size > 1 ? "differs" : "", element("th", "", name), values.map((value) => element("td", "", value)));
  });
  const head = results.length > 1 && element("tr", "", element("th"), results.map((_, index) => element("td", "", element("b", "", "AB"[index]))));
  return element("table", "result", head, rows);
}

/** @param {{drawn: string} | undefined} run */
export const drawnNote = (run) => run?.drawn && element("p", "hint drawn", "Drawn for this seed: ", element("code", "", run.drawn));

/** @param {{warnings: string[]} | null | undefined} result */
export const warningList = (result) => (result?.warnings ?? []).map((warning) => element("p", "warning", withCode(warning)));
