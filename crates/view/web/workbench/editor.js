// Edits the chosen agent's brain: checks it as it is typed, reloads it into the run, and saves it.

import { element, update } from "sparrer/dom";
import { updateAt } from "sparrer/replay";
import { call, library, oneAtATime, sleep } from "sparrer/workbench/api";
import { CodeArea } from "sparrer/workbench/code";
import { button, describeFault, faultBox, hint, notify } from "sparrer/workbench/widgets";

/** @import {Fault} from "sparrer/workbench/api" */
/** @import {Session} from "sparrer/workbench/watch" */
/** @typedef {{name: string, text: string, version: string}} Version */
/** @typedef {{text: string, base: Version}} Draft The base is the text that the edit began from, or that was last saved. */

const TYPING_PAUSE = 200;
const LOOK_AT_FILE = 1500;

export class Editor {
  /** @type {Map<string, Version["version"]>} The files that this page has written, which it may write again. */
  #saved = new Map();
  /** @type {Map<string, Draft>} By the brain's name. They last from one run to the next. */
  #drafts = new Map();
  /** @type {Version | undefined} What the chosen agent runs now. */
  #running;
  /** @type {Version | null} The file as it was at the last look, if there is one. */
  #file = null;
  #code = new CodeArea("Brain text", () => this.#edited());
  #title = element("div", "file");
  #problems = element("div", { class: "problems", "aria-live": "polite" });
  #refusals = faultBox();
  #name = element("input", { type: "text", class: "mono", "aria-label": "File name" });
  #outside = element("div", { class: "banner", hidden: true }, "The file has been changed outside the workbench.", button("Load it", () => this.#loadFile()));
  #work = element("div", "editor");
  #unable = element("div", "scrolls", hint("This run has no brain to edit."));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    const [apply, save] = [() => this.#refusals.attempt(() => this.#apply()), () => this.#refusals.attempt(() => this.#save())];
    const actions = element("div", "bar", Object.assign(button("Reload", apply, "primary"), { title: "Run this text from this moment on (Ctrl+Enter)" }),
      this.#name, Object.assign(button("Save", save), { title: "Save it under this name, and reload it (Ctrl+S)" }));
    this.#work.append(this.#title, this.#outside, this.#code.element, this.#problems, this.#refusals.box, actions);
    this.element = element("div", "fills", this.#work, this.#unable);
    this.element.addEventListener("keydown", (event) => {
      const action = (event.ctrlKey || event.metaKey) && { Enter: apply, s: save }[event.key];
      if (!action) return;
      event.preventDefault();
      action();
    });
    addEventListener("beforeunload", (event) => [...this.#drafts.values()].some((draft) => draft.text !== draft.base.text) && event.preventDefault());

    let asked = "";
    session.clock.watch(() => {
      const { feed, clock } = session;
      if (!feed || this.element.hidden) return;
      const reloads = feed.about.changes.filter((change) => change.name === "brain" && change.time <= clock.time).length;
      if (asked !== (asked = [feed.run, feed.revision, clock.seat, reloads].join())) this.#follow();
    });
    setInterval(() => this.element.checkVisibility() && !document.hidden && this.#lookAtFile(), LOOK_AT_FILE);
  }

  get #draft() {
    return this.#drafts.get(this.#running?.name ?? "");
  }

  /** The moment that the run shows. */
  get #now() {
    const { feed, clock } = this.session;
    return { frame: feed ? updateAt(feed.replay, clock.time) : 0, seat: clock.seat };
  }

  /** @param {number} seat Puts this seat's tuned values into the text. */
  async writeParams(seat) {
    this.session.clock.goTo(this.session.clock.time, seat);
    await this.#open();
    await this.#refusals.attempt(async () => {
      this.#code.text = await this.session.feed?.ask("brain/with-params", { ...this.#now, text: this.#code.text });
      this.#edited();
    });
  }

  #follow = oneAtATime(() => this.#open());

  async #open() {
    const { feed } = this.session;
    const canEdit = Boolean(feed?.about.can_tune && feed.replay.minds.length > 0);
    [this.#work.hidden, this.#unable.hidden] = [!canEdit, canEdit];
    /** @type {Version | null} */
    const running = canEdit ? await feed?.ask("brain/running", this.#now) : null;
    if (!running) return;
    const [isOther, draft] = [running.name !== this.#running?.name, this.#drafts.get(running.name)];
    // A text that has not been touched gives way to a newer file that a new run has read.
    const isStale = draft && draft.text === draft.base.text && running.text !== draft.text && running.version === (await call("brain/read", { name: running.name }))?.version;
    if (!draft || isStale) this.#drafts.set(running.name, { text: running.text, base: running });
    this.#running = running;
    if (isOther) {
      this.#file = null;
      this.#name.value = /\.spar$/i.test(running.name) ? running.name : `my-${running.name.replace(/\W+/g, "-")}.spar`;
      this.#refusals.show([]);
    }
    if (isOther || isStale) {
      this.#code.text = this.#draft?.text ?? "";
      this.#check();
    }
    await this.#lookAtFile();
  }

  #lookAtFile = oneAtATime(async () => {
    const [name, base] = [this.#running?.name, this.#draft?.base];
    const file = name ? await call("brain/read", { name }).catch(() => null) : null;
    if (name === this.#running?.name && base === this.#draft?.base) this.#file = file;
    this.#showState();
  });

  #showState() {
    const draft = this.#draft;
    if (!draft) return;
    /** @type {(holds: boolean, words: string) => HTMLElement | false} */
    const tag = (holds, words) => holds && element("span", "tag", words);
    const isBuiltIn = library.catalog.brains.some((brain) => brain.is_built_in && brain.name === draft.base.name);
    update(this.#title, element("b", "", draft.base.name), isBuiltIn && element("small", "", "built in"),
      tag(draft.text !== draft.base.text, "not saved"), tag(draft.text !== this.#running?.text, "not running"));
    this.#outside.hidden = !this.#file || this.#file.version === draft.base.version;
  }

  #edited() {
    if (this.#draft) this.#draft.text = this.#code.text;
    this.#showState();
    this.#check();
  }

  #check = oneAtATime(async () => {
    await sleep(TYPING_PAUSE);
    const { text } = this.#code;
    /** @type {Fault[]} */
    const faults = await call("brain/check", { name: this.#running?.name ?? "", text });
    if (text !== this.#code.text) return;
    this.#code.mark(faults);
    this.#problems.replaceChildren(...faults.map((fault) => button(describeFault({ ...fault, file: null }), () => this.#code.goTo(fault))));
  });

  /** Every seat that runs this brain now gets the text. */
  async #apply(name = this.#running?.name) {
    const [{ feed }, { text }] = [this.session, this.#code];
    /** @type {{seats: number[], castings: {brain: string}[]} | null} */
    const cast = await feed?.ask("run/cast", this.#now);
    if (!cast) return;
    const seats = cast.seats.flatMap((casting, seat) => (cast.castings[casting].brain === this.#running?.name ? [seat] : []));
    await this.session.change(seats, { brain: { name, text } });
  }

  async #save() {
    const [draft, name, { text }] = [this.#draft, this.#name.value.trim(), this.#code];
    if (!draft) return;
    /** @type {Version} */
    const saved = await call("brain/save", { name, text, version: name === draft.base.name ? draft.base.version : (this.#saved.get(name) ?? null) });
    this.#saved.set(name, saved.version);
    if (saved.name === draft.base.name) {
      draft.base = this.#file = saved;
    } else {
      draft.text = draft.base.text;
      this.#drafts.set(saved.name, { text, base: saved });
    }
    notify(`Saved ${saved.name}.`);
    this.#showState();
    const listed = library.refresh();
    const old = draft.base.name;
    await this.#apply(saved.name);
    await listed;
    if (old !== saved.name) await this.session.recast(old, saved.name);
  }

  #loadFile() {
    if (!this.#file || !this.#draft) return;
    if (this.#draft.text !== this.#draft.base.text && !confirm("Drop your edits, and load the file?")) return;
    this.#draft.base = this.#file;
    this.#code.text = this.#file.text;
    this.#edited();
    this.#refusals.attempt(() => this.#apply());
  }
}
