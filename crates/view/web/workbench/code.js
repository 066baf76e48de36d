// CodeMirror for a brain, with its errors in place, and values beside its lines.

import { element } from "sparrer/dom";
import * as cm from "sparrer/vendor/codemirror";
import { assistance } from "sparrer/workbench/assist";
import { TOKEN, classOf } from "sparrer/workbench/colours";

/** @import {Fault} from "sparrer/workbench/api" */
/** @import {StateEffectType} from "@codemirror/state" */
/** @import {DecorationSet} from "@codemirror/view" */

const INDENT = 4;

class Note extends cm.WidgetType {
  /** @param {string} words */
  constructor(words) {
    super();
    this.words = words;
  }

  /** @param {Note} other */
  eq(other) {
    return other.words === this.words;
  }

  toDOM() {
    return element("span", { class: "live", title: this.words }, this.words);
  }
}

/** @type {StateEffectType<DecorationSet>} */
const setNotes = cm.StateEffect.define();
const notes = cm.StateField.define({
  create: () => cm.Decoration.none,
  update: (shown, change) => change.effects.find((effect) => effect.is(setNotes))?.value ?? (change.docChanged ? cm.Decoration.none : shown),
  provide: (field) => cm.EditorView.decorations.from(field),
});

const painter = new cm.MatchDecorator({
  regexp: TOKEN,
  decoration: (match) => {
    const kind = classOf(match);
    return kind ? cm.Decoration.mark({ class: kind }) : null;
  },
});
const colours = cm.ViewPlugin.define((view) => ({
  marks: painter.createDeco(view),
  update(change) {
    this.marks = painter.updateDeco(change, this.marks);
  },
}), { decorations: (plugin) => plugin.marks });

/** One step in after a line that opens, and one out for a line that closes. */
const indentation = cm.indentService.of((context, at) => {
  const { doc } = context.state;
  const line = doc.lineAt(at);
  const above = context.simulatedBreak === at ? doc.sliceString(line.from, at) : line.number > 1 ? doc.line(line.number - 1).text : "";
  const steps = Number(/[{(]\s*(#.*)?$/.test(above)) - Number(/^\s*[})]/.test(context.textAfterPos(at)));
  return Math.max(0, context.countColumn(above, above.search(/\S|$/)) + INDENT * steps);
});

export class CodeArea {
  #view;
  #extensions;

  /**
   * @param {string} label
   * @param {() => string} nameOfFile
   * @param {() => void} onEdit
   */
  constructor(label, nameOfFile, onEdit) {
    // Tab is left alone but for taking a completion, so that the keyboard can always get out. Ctrl+Enter is the panel's.
    const keys = [...cm.closeBracketsKeymap, ...cm.defaultKeymap, ...cm.historyKeymap, ...cm.searchKeymap, ...cm.lintKeymap];
    this.#extensions = [
      cm.EditorView.cspNonce.of(/** @type {HTMLElement} */ (document.querySelector("script[nonce]")).nonce ?? ""),
      cm.EditorView.darkTheme.of(true),
      cm.EditorView.contentAttributes.of({ "aria-label": label }),
      cm.EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
      cm.EditorView.lineWrapping,
      cm.tooltips({ parent: document.body }),
      cm.EditorState.languageData.of(() => [{ commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "{"] }, indentOnInput: /^\s*[})]$/ }]),
      cm.keymap.of([{ key: "Tab", run: cm.acceptCompletion }, ...keys.filter(({ key }) => key !== "Mod-Enter")]),
      [cm.lineNumbers(), cm.history(), cm.bracketMatching(), cm.closeBrackets(), cm.indentOnInput(), cm.indentUnit.of(" ".repeat(INDENT))],
      [indentation, colours, notes, assistance(nameOfFile)],
    ];
    this.element = element("div", "code");
    this.#view = new cm.EditorView({ parent: this.element, extensions: this.#extensions });
    // When the strip of errors takes some of its height, the line that is being typed stays in sight.
    new ResizeObserver(() => this.#view.hasFocus && this.#view.dispatch({ scrollIntoView: true })).observe(this.element);
  }

  get text() {
    return this.#view.state.doc.toString();
  }

  /** Another text starts a new history, so that undoing never brings another file's back. */
  set text(doc) {
    if (doc !== this.text) this.#view.setState(cm.EditorState.create({ doc, extensions: this.#extensions }));
  }

  /** @param {string} text As an edit, which can be undone. */
  replace(text) {
    const { doc, selection } = this.#view.state;
    const line = doc.lineAt(selection.main.head).number;
    if (text === this.text) return;
    const anchor = text.split("\n", line).join("\n").length;
    this.#view.dispatch({ changes: { from: 0, to: doc.length, insert: text }, selection: { anchor }, scrollIntoView: true });
  }

  /** @param {Fault} fault */
  #placeOf({ span, line, column }) {
    const { doc } = this.#view.state;
    const [from, to = from] = span ?? [doc.line(Math.min(line ?? 1, doc.lines)).from + (column ?? 1) - 1];
    return { from: Math.min(from, doc.length), to: Math.min(to, doc.length) };
  }

  /** @param {Fault[]} faults */
  mark(faults) {
    const marks = faults.map((fault) => ({
      ...this.#placeOf(fault),
      severity: /** @type {"warning" | "error"} */ (fault.is_warning ? "warning" : "error"),
      message: [fault.message, fault.help ?? []].flat().join("; "),
    }));
    this.#view.dispatch(cm.setDiagnostics(this.#view.state, marks));
  }

  /** @param {Fault} fault */
  goTo(fault) {
    const { from, to } = this.#placeOf(fault);
    this.#view.focus();
    this.#view.dispatch({ selection: { anchor: from, head: to }, effects: cm.EditorView.scrollIntoView(from, { y: "center" }) });
  }

  /** @param {[line: number, words: string][]} lines */
  annotate(lines) {
    const { doc } = this.#view.state;
    const shown = lines.filter(([line]) => line <= doc.lines).map(([line, words]) => cm.Decoration.widget({ widget: new Note(words), side: 1 }).range(doc.line(line).to));
    this.#view.dispatch({ effects: setNotes.of(cm.Decoration.set(shown)) });
  }
}
