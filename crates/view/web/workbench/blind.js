// A blind test: clips of people's and brains' play with no labels, the viewer's guesses, and how good they were.

import { element, update } from "sparrer/dom";
import { call, library } from "sparrer/workbench/api";
import { Feed } from "sparrer/workbench/feed";
import { Theatre } from "sparrer/workbench/theatre";
import { button, byOrigin, counted, faultBox, field, hint, offer, placard, section, shortcuts } from "sparrer/workbench/widgets";

/** @typedef {{right: number, interval: [number, number], clips: {game: string, is_person: boolean, guessed_person: boolean}[]}} Score */

/** @param {number} share */
const percent = (share) => `${Math.round(100 * share)}%`;

/** @param {() => void} goPlay */
export function blindView(goPlay) {
  const [theatre, faults] = [new Theatre(false), faultBox()];
  const [role, brain, games, screen] = [element("select"), element("select"), element("div", "checks"), element("div", "screen")];
  const played = () => library.catalog.recordings.filter((recording) => recording.player);
  const chosen = () => [...games.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
  /** @type {{test: number, clips: number, shown: number} | undefined} */
  let test;
  let hasScore = false;

  const fill = () => {
    offer(role, [...new Set(played().map((game) => game.role ?? ""))]);
    offer(brain, [["", "each scenario's own"]], byOrigin(library.brainsFor(role.value)));
    update(games, played().filter((game) => game.role === role.value).map(({ name }) =>
      element("label", { "data-key": name }, element("input", { type: "checkbox", value: name, checked: true }), name)));
    settings.hidden = played().length === 0;
    if (test || hasScore) return;
    screen.replaceChildren(placard("Person or brain?",
      hint("You are shown games that people played here, mixed with as many in which a brain had the same seat. If you cannot tell them apart, the brain passes for a person. Let somebody else judge than the one who played."),
      played().length > 0 ? button("Start the test", start, "primary") : button("Play a game first", goPlay, "primary")));
  };

  const start = () => faults.attempt(async () => {
    test = { ...(await call("blind/start", { games: chosen(), brain: brain.value || null })), shown: 0 };
    await showClip();
  });
  const showClip = async () => {
    if (!test) return;
    const feed = await Feed.open(await call("blind/clip", test));
    const seat = feed.about.player ?? 0;
    [view.dataset.testing, theatre.clock.seat] = ["", seat];
    update(question, element("b", "", `Clip ${test.shown + 1} of ${test.clips}`), `Who plays ${feed.replay.minds[seat].name}?`);
    if (!asking.isConnected) screen.replaceChildren(asking);
    theatre.show([feed], () => []);
    theatre.clock.setPlaying(true);
    if (document.activeElement === document.body) asking.querySelector("canvas")?.focus();
  };
  /** @param {Score} [score] */
  const end = (score) => {
    [test, hasScore] = [undefined, Boolean(score)];
    delete view.dataset.testing;
    theatre.clock.setPlaying(false);
    theatre.show([]);
    if (!score) return fill();
    const again = button("Test again", start, "primary");
    screen.replaceChildren(report(score, again));
    again.focus();
  };
  let isGuessing = false;
  /** @param {boolean} isPerson */
  const guess = async (isPerson) => {
    if (!test || isGuessing) return;
    isGuessing = true;
    await faults.attempt(async () => {
      if (!test) return;
      const score = await call("blind/guess", { test: test.test, clip: test.shown, is_person: isPerson });
      test.shown += 1;
      await (score ? end(score) : showClip());
    });
    isGuessing = false;
  };

  const question = element("div", { class: "heading", "aria-live": "polite" });
  const answers = [button(["A person", element("kbd", "", "P")], () => guess(true), "primary"), button(["A brain", element("kbd", "", "B")], () => guess(false), "primary")];
  const asking = element("div", "fills", element("div", "bar tools", question, answers, button("Give up", () => end())), theatre.element);
  const settings = element("div", "", field("Role", role), field("Brain", brain), section("Games", games));
  const left = element("aside", { class: "panel", "aria-label": "Set up the test" }, element("div", "bar", element("h2", "", "Blind test")),
    element("div", "scrolls", settings, hint("Each game that is played under Play is saved, and can be used here. The more games, the narrower the interval.")));
  const view = element("main", "view blind", left, element("div", "middle", faults.box, screen));
  role.addEventListener("change", fill);
  library.watchers.push(fill);
  shortcuts(asking, { p: () => guess(true), b: () => guess(false) });
  fill();
  return { element: view, clock: theatre.clock };
}

/** @type {(score: Score, again: HTMLElement) => HTMLElement} */
function report({ right, interval: [low, high], clips }, again) {
  const verdict = low > 0.5 ? "You told them apart better than chance."
    : high < 0.5 ? "You did worse than chance: the two differ, but you took each for the other."
    : `Chance, which is 50%, lies within the interval. So this test shows no difference; with ${counted(clips.length, "clip")} it cannot rule one out either.`;
  const band = element("div", { class: "interval", "aria-hidden": "true" }, element("i", { style: `left: ${100 * low}%; right: ${100 - 100 * high}%` }),
    element("b", { style: `left: ${(100 * right) / clips.length}%` }), element("span", "", "0%"), element("span", "", "chance"), element("span", "", "100%"));
  const who = (/** @type {boolean} */ isPerson) => (isPerson ? "a person" : "a brain");
  const rows = clips.map(({ game, is_person: isPerson, guessed_person: guessed }, index) => element("tr", "", element("th", "", String(index + 1)),
    element("th", "", isPerson ? `a person: ${game}` : "a brain"), element("td", "", who(guessed)), element("td", String(isPerson === guessed), isPerson === guessed ? "right" : "wrong")));
  const head = element("tr", "", element("th", "", "Clip"), element("th", "", "It was"), element("td", "", "You said"), element("td"));
  return placard(`${right} of ${clips.length} right: ${percent(right / clips.length)}`, element("p", "", `95% interval: ${percent(low)} to ${percent(high)}`), band, hint(verdict),
    element("table", "result clips", element("thead", "", head), element("tbody", "", rows)), again);
}
