// What Watch shows: a run, or two futures of one. It keeps how they were made, so that they can be made again after a reload or a restart.

import { element, update } from "sparrer/dom";
import { updateAt } from "sparrer/replay";
import { CutOff, Refusal, call, library } from "sparrer/workbench/api";
import { changeText } from "sparrer/workbench/changes";
import { askBeforeLeaving, drafts, ofThisTab } from "sparrer/workbench/drafts";
import { Feed } from "sparrer/workbench/feed";
import { Theatre } from "sparrer/workbench/theatre";
import { button, notify } from "sparrer/workbench/widgets";

/** @import {ChangeNote, Drag} from "sparrer/workbench/feed" */
/** @typedef {{call: "run/start" | "run/open" | "run/link" | "search/best", question: any}} Opening The call that starts a run. */
/** @typedef {{opening: Opening, changes?: unknown[], drags?: Drag[], isSaved?: boolean}} Future It has changes only if they differ from those that it opens with. */
/** @typedef {{futures: Future[], lit: number}} Work */
/** @typedef {{time: number, seat: number}} Moment */
/** @typedef {{of: string, seats: number[]}} Copy The brain that a file is a copy of, and the seats that it was made for. */

const WORK = `work ${JSON.stringify(library.catalog.opening)}`;
const MOMENT = `moment in ${WORK}`;

/** @type {(feed: Feed, others: Feed[]) => ChangeNote[]} Its changes that none of the others has. */
function ownChanges(feed, others) {
  const theirs = new Set(others.flatMap((other) => other.about.changes.map((change) => JSON.stringify(change))));
  return feed.about.changes.filter((change) => !theirs.has(JSON.stringify(change)));
}

/** @param {Work} [work] */
const isUnsaved = (work) => Boolean(work && (work.futures.length > 1 || (work.futures[0].changes && !work.futures[0].isSaved)));

export class Session {
  theatre = new Theatre(true);
  clock = this.theatre.clock;
  /** @type {Feed | undefined} The future that the panels are about. */
  feed;
  /** @type {Work | undefined} What is shown; or at first, what was left by this tab or else by any. */
  work = ofThisTab.get(WORK) ?? drafts.get(WORK);
  /** @type {Moment | undefined} */
  lastMoment = ofThisTab.get(MOMENT);
  /** @type {WeakMap<Feed, {opening: Opening, asOpened: string, saved?: string, seat?: number}>} */
  #origins = new WeakMap();

  constructor() {
    askBeforeLeaving(() => isUnsaved(this.work) && JSON.stringify(this.work) !== JSON.stringify(drafts.get(WORK)));
    addEventListener("pagehide", () => {
      if (this.feed) ofThisTab.set(MOMENT, { time: this.clock.time, seat: this.clock.seat });
      this.theatre.feeds.forEach((feed) => feed.close());
    });
    addEventListener("pageshow", (event) => event.persisted && location.reload());
  }

  /** Of the future that is lit. */
  get opening() {
    return this.feed && this.#origins.get(this.feed)?.opening;
  }

  /** The update and the agent that are shown. */
  get now() {
    return { frame: this.feed ? updateAt(this.feed.replay, this.clock.time) : 0, seat: this.clock.seat };
  }

  mayDropWork() {
    return !isUnsaved(this.work) || confirm(`Drop ${this.work?.futures[1] ? "both futures and their" : "this run's"} changes, and open another run?`);
  }

  /**
   * @param {Work} work
   * @param {Moment} [moment]
   */
  async show({ futures, lit }, moment) {
    const feeds = await Promise.all(futures.map((future) => this.#open(future, moment?.time ?? 0)));
    const [{ about, replay }, wanted] = [feeds[lit], moment?.seat ?? this.#origins.get(feeds[lit])?.seat ?? this.clock.seat];
    Object.assign(this.clock, { seat: (moment ? null : about.player) ?? (wanted < replay.minds.length ? wanted : 0), isPlaying: false });
    this.#showFeeds(feeds, feeds[lit]);
    this.clock.goTo(moment?.time ?? 0);
  }

  /** The copy becomes future B, in place of any other. Gives whether it was made. */
  async fork() {
    const { feed } = this;
    const origin = feed && this.#origins.get(feed);
    if (!origin || !feed.about.can_repeat) return false;
    this.clock.setPlaying(false);
    const losesWork = this.theatre.feeds.some((other) => ownChanges(other, [feed]).length > 0);
    if (losesWork && !confirm("Drop the other future and its changes, and fork this one?")) return false;
    const copy = Object.assign(await Feed.open(await feed.ask("run/fork")), { keptChanges: feed.keptChanges, drags: structuredClone(feed.drags) });
    this.#origins.set(copy, { ...origin });
    await copy.reach(this.clock.time);
    if (feed.isClosed) copy.close();
    else this.#showFeeds([feed, copy], copy);
    return !feed.isClosed;
  }

  /**
   * @param {number[]} seats
   * @param {object} change
   * @param {Drag} [drag] The drag of a slider that it belongs to.
   */
  async change(seats, change, drag) {
    const [{ feed }, { time }] = [this, this.clock];
    if (!feed) return;
    await feed.reach(time);
    const frame = updateAt(feed.replay, time);
    if (drag) {
      drag.times.push(feed.replay.times[frame]);
      if (!feed.drags.includes(drag)) feed.drags.push(drag);
    }
    await feed.alter("run/change", { frame, seats, change });
    this.#keepWork();
  }

  /** @type {(from: number, to: number) => Promise<void>} Takes back the changes in these places of the list. */
  async undo(from, to) {
    await this.feed?.alter("run/undo", { from, to });
    this.#keepWork();
  }

  /** Gives the file's name. */
  async saveRecording() {
    const { feed } = this;
    const [origin, changes] = [feed && this.#origins.get(feed), JSON.stringify(feed?.about.changes)];
    const name = await feed?.ask("run/save");
    if (origin) origin.saved = changes;
    this.#keepWork();
    return name;
  }

  /**
   * Plays the lit future again from the files, one of which has just been saved. Gives notes on how that went.
   * @param {string} name
   * @param {Copy} [copy]
   * @returns {Promise<string[]>}
   */
  async adopt(name, copy) {
    const [{ feed, opening }, { time }] = [this, this.clock];
    if (!feed || !opening) return [];
    const { staging, changes, notes } = await call("brain/adopt", { run: feed.run, frame: this.now.frame, staging: opening.question, name, copy });
    const again = await this.#open({ opening: { ...opening, question: staging }, changes: changes.length > 0 ? changes : undefined, drags: feed.drags }, time);
    if (feed.isClosed) {
      again.close();
      return [];
    }
    this.#showFeeds(this.theatre.feeds.map((shown) => (shown === feed ? again : shown)), again);
    this.clock.goTo(time);
    return notes;
  }

  /** @type {(future: Future, time: number) => Promise<Feed>} */
  async #open({ opening, changes, drags = [], isSaved }, time) {
    const answer = await call(opening.call, opening.question);
    const feed = Object.assign(await Feed.open(answer.run ?? answer), { drags });
    const asOpened = JSON.stringify(feed.about.changes);
    await (changes && feed.alter("run/restore", { changes }).catch((error) => {
      if (error instanceof CutOff || !(error instanceof Refusal)) throw error;
      notify(`Your changes no longer fit this run: ${error.message}.`, true);
    }));
    this.#origins.set(feed, { opening, asOpened, seat: answer.seat, saved: isSaved ? JSON.stringify(feed.about.changes) : undefined });
    await (time > 0 && feed.reach(time));
    return feed;
  }

  /** @type {(feeds: Feed[], lit: Feed) => void} */
  #showFeeds(feeds, lit) {
    this.feed = lit;
    this.theatre.show(feeds, feeds.length > 1 ? (future, index) => this.#caption(future, "AB"[index]) : undefined);
    this.#keepWork();
  }

  #keepWork() {
    const futures = this.theatre.feeds.flatMap((feed) => {
      const [origin, now] = [this.#origins.get(feed), JSON.stringify(feed.about.changes)];
      const isChanged = feed.about.can_repeat && now !== origin?.asOpened;
      return origin ? [{ opening: origin.opening, ...(isChanged && { changes: feed.keptChanges, drags: feed.drags, isSaved: now === origin.saved }) }] : [];
    });
    const work = { futures, lit: this.theatre.feeds.findIndex((feed) => feed === this.feed) };
    const wasShared = JSON.stringify(this.work) === JSON.stringify(drafts.get(WORK));
    this.work = structuredClone(work);
    ofThisTab.set(WORK, work);
    // A link's tab always opens on the exercise, so it shares nothing, and asks before it is closed.
    if (library.catalog.opening.link) return;
    // A tab with nothing to keep leaves another's work alone.
    if (isUnsaved(work) || futures[0].opening.question.settings) drafts.set(WORK, work);
    else if (wasShared) drafts.set(WORK, null);
  }

  /**
   * @param {Feed} feed
   * @param {string} letter
   */
  #caption(feed, letter) {
    const choose = button(letter, () => {
      this.feed = feed;
      this.#keepWork();
      this.clock.redraw();
    }, "future");
    choose.ariaLabel = choose.title = `Ask and tune future ${letter}`;
    const [words, keep] = [element("b"), button("Keep", () => this.#showFeeds([feed], feed), "small")];
    keep.ariaLabel = keep.title = `Keep only future ${letter}`;
    let revisions = "";
    this.clock.watch(() => {
      choose.ariaPressed = String(this.feed === feed);
      if (revisions === (revisions = this.theatre.feeds.map((future) => future.revision).join())) return;
      const own = ownChanges(feed, this.theatre.feeds.filter((other) => other !== feed)).at(-1);
      const areAlike = new Set(this.work?.futures.map(({ opening }) => JSON.stringify(opening))).size === 1;
      update(words, (words.title = own ? changeText(feed.replay, own) : !areAlike ? feed.replay.minds[this.clock.seat]?.brain : letter === "A" ? "as it was" : "change something"));
    }, this.theatre.untilNextShow);
    return [choose, words, keep];
  }
}
