// The panel that opens runs: from its form, from a recording, or from a link.

import { element, update } from "sparrer/dom";
import { Refusal, library, oneAtATime } from "sparrer/workbench/api";
import { exploitForm } from "sparrer/workbench/exploit";
import { drawnNote, warningList } from "sparrer/workbench/result";
import { StagingForm } from "sparrer/workbench/staging";
import { button, faultBox, hint, offer, section, withCode } from "sparrer/workbench/widgets";

/** @import {Fault} from "sparrer/workbench/api" */
/** @import {Moment, Opening, Session, Work} from "sparrer/workbench/session" */

export class SetupPanel {
  /** @type {Work | undefined} What could not be opened because of an error in a brain's file. */
  awaitsBrain;
  #faults = faultBox();
  #recordings = element("select", { "aria-label": "Recording" });
  #note = hint();
  #apart = hint();
  #warnings = element("div");
  /** @type {{work: Work, moment?: Moment} | undefined} Of all that is asked for while a run is being opened, only the latest is. */
  #wanted;

  /**
   * @param {Session} session
   * @param {(folder: string) => void} showSearch
   * @param {(fault: Fault | undefined) => void} onFailure It is given the first error in a brain's file, if there is one.
   */
  constructor(session, showSearch, onFailure) {
    this.session = session;
    this.onFailure = onFailure;
    const restart = () => this.open({ call: "run/start", question: this.form.value });
    this.form = new StagingForm("watch", restart);
    this.#recordings.addEventListener("change", () => (this.#recordings.value ? this.openRecording(this.#recordings.value) : restart()));
    const list = () => offer(this.#recordings, [["", library.catalog.recordings.length ? "Open one…" : "none in this folder"], ...library.catalog.recordings.map(({ name }) => name)]);
    library.watchers.push(list);
    list();

    const { recording, link } = library.catalog.opening;
    /** @type {Opening} */
    const live = { call: "run/link", question: {} };
    const again = Object.assign(button("Start again", restart, "wide"), { title: "Read the files again, and drop all changes" });
    this.element = element("div", "scrolls", link && section("Exercise", button("Follow the live run", () => this.open(live), "wide")),
      this.#faults.box, this.#apart, this.#warnings, this.form.element, again, exploitForm(this.form, showSearch),
      section("Recordings", this.#recordings, this.#note));

    /** @type {Opening | undefined} Two futures differ in this once a copy has been saved in one. */
    let lit;
    session.clock.watch(() => lit === (lit = session.opening) || this.#showState());

    const left = session.work?.futures[session.work.lit].opening;
    if (left?.call === "run/start") this.form.show(left.question);
    /** @type {Opening} */
    const first = link ? live : recording ? { call: "run/open", question: { name: recording } } : { call: "run/start", question: this.form.value };
    this.#ask(session.work ?? { futures: [{ opening: first }], lit: 0 }, session.lastMoment);
  }

  /** @param {Opening} opening */
  open(opening) {
    return this.#askIfAllowed({ futures: [{ opening }], lit: 0 });
  }

  /** @param {string} name */
  openRecording(name) {
    return this.open({ call: "run/open", question: { name } });
  }

  /** Tries again what an error in a brain stopped. Gives whether it opened. */
  async retry() {
    const work = this.awaitsBrain;
    await (work && (this.session.feed ? this.#askIfAllowed(work) : this.#ask(work)));
    return !this.awaitsBrain;
  }

  /** Makes the form say what the map shows. Text in Other settings stays as it was typed. */
  async followRun() {
    const { opening } = this.session;
    if (opening?.call === "run/start") this.form.show(opening.question);
    this.#showState();
    await this.form.describe().catch(ignoreRefusal);
  }

  /** @param {Work} work */
  #askIfAllowed(work) {
    return this.session.mayDropWork() ? this.#ask(work) : this.followRun();
  }

  /** @type {(work: Work, moment?: Moment) => Promise<void>} */
  async #ask(work, moment) {
    const { theatre } = this.session;
    this.#wanted = { work, moment };
    theatre.element.ariaBusy = "true";
    await this.#show();
  }

  #show = oneAtATime(async () => {
    const [wanted, { session }] = [this.#wanted, this];
    if (!wanted) return;
    const { work, moment } = wanted;
    // Whatever it would refuse, opening a run from the form refuses too.
    await this.form.describe().catch(ignoreRefusal);
    const faults = await this.#faults.attempt(() => session.show(work, moment));
    const inBrain = faults.find((fault) => /\.spar$/i.test(fault.file ?? ""));
    this.awaitsBrain = inBrain && work;
    this.#showState(faults.length > 0);
    if (faults.length > 0) {
      this.#faults.box.scrollIntoView({ block: "nearest" });
      this.onFailure(inBrain);
    } else if (session.opening?.call === "run/link") {
      // Playing runs faster than the exercise, and then waits at its latest frame.
      session.clock.goTo(Infinity);
      session.clock.setPlaying(true);
    }
    session.theatre.element.ariaBusy = String(wanted !== this.#wanted || session.theatre.feeds.some((feed) => !feed.isComplete));
  });

  #showState(hasFailed = false) {
    const { feed, opening } = this.session;
    this.#recordings.value = opening?.call === "run/open" && !hasFailed ? opening.question.name : "";
    update(this.#note, !hasFailed && withCode(feed?.about.note ?? ""));
    update(this.#warnings, !hasFailed && drawnNote(feed?.about), !hasFailed && warningList(feed?.about));
    const isTheForms = opening?.call === "run/start" && this.form.says(opening.question);
    update(this.#apart, feed && (hasFailed ? `The map still shows ${feed.replay.title}.` : !isTheForms && "The map shows another run than this form. A change here starts a new one."));
  }
}

/** @param {unknown} error */
function ignoreRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
}
