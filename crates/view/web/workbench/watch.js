// The main view: set a run up, watch it, ask why, tune it, and fork it.

import { element, icon, update } from "sparrer/dom";
import { updateAt } from "sparrer/replay";
import { call, library, oneAtATime } from "sparrer/workbench/api";
import { Breakpoints } from "sparrer/workbench/breakpoints";
import { changeText } from "sparrer/workbench/changes";
import { Editor } from "sparrer/workbench/editor";
import { Feed } from "sparrer/workbench/feed";
import { resultTable, warningList } from "sparrer/workbench/result";
import { StagingForm } from "sparrer/workbench/staging";
import { Theatre } from "sparrer/workbench/theatre";
import { tunePanel } from "sparrer/workbench/tune";
import { whyPanel } from "sparrer/workbench/why";
import { button, faultBox, hint, notify, offer, section, shortcuts, tabs } from "sparrer/workbench/widgets";

/** @import {ChangeNote} from "sparrer/workbench/feed" */

/** @type {(feed: Feed, others: Feed[]) => ChangeNote[]} Its changes that none of the others has. */
function ownChanges(feed, others) {
  const theirs = new Set(others.flatMap((other) => other.about.changes.map((change) => JSON.stringify(change))));
  return feed.about.changes.filter((change) => !theirs.has(JSON.stringify(change)));
}

/** What the view shows, and which of two futures its panels are about. */
export class Session {
  theatre = new Theatre(true);
  clock = this.theatre.clock;
  /** @type {Feed | undefined} */
  feed;
  /** @type {(old: string, brain: string) => Promise<void> | void} Makes later runs use a brain's saved copy. */
  recast = () => {};

  /** @param {number} run */
  async show(run) {
    const feed = await Feed.open(run);
    const seat = feed.about.player ?? (this.clock.seat < feed.replay.minds.length ? this.clock.seat : 0);
    Object.assign(this.clock, { seat, isPlaying: false });
    this.keep(feed);
  }

  /** @param {Feed} feed */
  keep(feed) {
    this.feed = feed;
    this.theatre.show([feed]);
  }

  /** The copy becomes future B, in place of any other. */
  async fork() {
    const { feed } = this;
    if (!feed?.about.can_repeat) return;
    this.clock.setPlaying(false);
    const losesWork = this.theatre.feeds.some((other) => ownChanges(other, [feed]).length > 0);
    if (losesWork && !confirm("Drop the other future and its changes, and fork this one?")) return;
    const copy = await Feed.open(await feed.ask("run/fork"));
    await copy.reach(this.clock.time);
    if (feed.isClosed) return copy.close();
    this.feed = copy;
    this.theatre.show([feed, copy], (future, index) => this.#caption(future, "AB"[index]));
  }

  /**
   * @param {number[]} seats
   * @param {object} change
   */
  async change(seats, change) {
    const [{ feed }, { time }] = [this, this.clock];
    await feed?.reach(time);
    await feed?.alter("run/change", { frame: updateAt(feed.replay, time), seats, change });
  }

  /**
   * @param {Feed} feed
   * @param {string} letter
   */
  #caption(feed, letter) {
    const choose = button(letter, () => {
      this.feed = feed;
      this.clock.redraw();
    }, "future");
    choose.ariaLabel = choose.title = `Ask and tune future ${letter}`;
    const [words, keep] = [element("b"), button("Keep", () => this.keep(feed), "small")];
    keep.ariaLabel = keep.title = `Keep only future ${letter}`;
    let revisions = "";
    this.clock.watch(() => {
      choose.ariaPressed = String(this.feed === feed);
      if (revisions === (revisions = this.theatre.feeds.map((future) => future.revision).join())) return;
      const own = ownChanges(feed, this.theatre.feeds.filter((other) => other !== feed)).at(-1);
      update(words, (words.title = own ? changeText(feed.replay, own) : letter === "A" ? "as it was" : "change something"));
    }, this.theatre.untilNextShow);
    return [choose, words, keep];
  }
}

export function watchView() {
  const session = new Session();
  const { theatre, clock } = session;
  const [breakpoints, editor, setup] = [new Breakpoints(clock), new Editor(session), setupPanel(session)];
  const tune = tunePanel(session, (seat) => {
    panels.choose("Brain");
    editor.writeParams(seat);
  });
  const outcome = resultPanel(session);
  const panels = tabs("Panel", { Setup: setup.element, Tune: tune, Brain: editor.element, Result: outcome }, (name) => {
    view.classList.toggle("editing", name === "Brain");
    clock.redraw();
  });
  const sights = tabs("What the map shows", { Truth: null, "What it knows": null }, (name) => {
    theatre.showsKnown = name !== "Truth";
    clock.redraw();
  });
  sights.bar.classList.add("switch");
  const split = async () => {
    await session.fork();
    if (editor.element.hidden) panels.choose("Tune");
  };
  const fork = Object.assign(button([icon("fork"), "Fork"], split), { title: "See another future from this moment, beside this one (F)" });
  const tools = element("div", "bar tools", sights.bar, fork, breakpoints.element);
  const left = element("aside", { class: "panel", "aria-label": "Set up and tune" }, panels.bar, setup.element, tune, editor.element, outcome);
  const view = element("main", "view watch", left, element("div", "middle", tools, theatre.element), whyPanel(session, breakpoints));
  clock.watch(() => (fork.disabled = !session.feed?.about.can_repeat));

  /** @param {number} way */
  const nextAgent = (way) => {
    const seats = session.feed?.replay.minds.length || 1;
    clock.goTo(clock.time, (clock.seat + way + seats) % seats);
  };
  shortcuts(view, {
    "[": () => nextAgent(-1),
    "]": () => nextAgent(1),
    k: () => sights.choose(theatre.showsKnown ? "Truth" : "What it knows"),
    n: () => breakpoints.goToNext(),
    f: split,
  });
  return { element: view, clock, openRecording: setup.openRecording, openRun: setup.openRun };
}

/** @param {Session} session */
function setupPanel(session) {
  const faults = faultBox();
  const recordings = element("select", { "aria-label": "Recording", onchange: () => openRecording(recordings.value) });
  const [note, apart] = [hint(), hint("The map shows another run than this form. A change here starts a new one.")];
  /** @type {() => Promise<number>} Of all that is asked for while a run is being opened, only the latest is. */
  let wanted;
  const show = oneAtATime(() => faults.attempt(async () => {
    await session.show(await wanted());
    update(note, session.feed?.about.note);
  }));
  /** @param {() => Promise<number>} start */
  const openRun = (start, recording = "") => {
    wanted = start;
    apart.hidden = start === startAnew;
    recordings.value = recording;
    session.theatre.element.ariaBusy = "true";
    return show().finally(() => (session.theatre.element.ariaBusy = String(session.theatre.feeds.some((feed) => !feed.isComplete))));
  };
  const startAnew = async () => {
    await form.describe();
    return call("run/start", form.value);
  };
  const restart = () => openRun(startAnew);
  /** @param {string} name */
  const openRecording = (name) => (name ? openRun(() => call("run/open", { name }), name) : restart());
  const form = new StagingForm(restart);
  session.recast = (old, brain) => form.recast(old, brain);
  const list = () => offer(recordings, [["", library.catalog.recordings.length ? "Open one…" : "none in this folder"], ...library.catalog.recordings.map(({ name }) => name)]);
  library.watchers.push(list);
  list();

  const { recording, link } = library.catalog.opening;
  // Playing runs faster than the exercise, and then waits at its latest frame.
  const follow = () => openRun(() => call("run/link", {})).then(() => {
    session.clock.goTo(Infinity);
    session.clock.setPlaying(true);
  });
  if (recording || link) form.describe();
  if (link) follow();
  else openRecording(recording ?? "");
  const live = link ? section("Exercise", button("Follow the live run", follow, "wide")) : null;
  const again = Object.assign(button("Start again", restart, "wide"), { title: "Read the files again, and drop all changes" });
  return { element: element("div", "scrolls", live, apart, form.element, faults.box, again, section("Recordings", recordings, note)), openRecording, openRun };
}

/** @param {Session} session */
function resultPanel(session) {
  const body = element("div");
  const save = button([icon("save"), "Save as a recording"], async () => {
    notify(`Saved ${await session.feed?.ask("run/save")}.`);
    library.refresh();
  }, "wide");
  /** @type {unknown[]} */
  let shown = [];
  session.clock.watch(() => {
    const results = session.theatre.feeds.map((feed) => feed.about.result);
    const state = [session.feed, ...results];
    if (state.length === shown.length && state.every((part, index) => part === shown[index])) return;
    shown = state;
    const result = session.feed?.about.result;
    save.hidden = !session.feed?.about.can_repeat;
    update(body, results.some(Boolean) ? section("How it ends", resultTable(results)) : hint("There is no result yet."),
      result && hint("Digest ", element("code", "digest", result.digest)), warningList(result));
  });
  return element("div", "scrolls", body, save);
}
