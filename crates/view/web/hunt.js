// Paints the hunt: the board, the herd, and the wolf with its trail.

import { circle, line, symbol } from "sparrer/canvas";
import { isPresent, placeAt, valueAt } from "sparrer/replay";

/** @import {Point} from "sparrer/canvas" */

export const WOLF = new Path2D("M10 0L-7 6.5L-3.5 0L-7 -6.5Z");
export const WOLF_COLOUR = "#ff9d47";
export const SHEEP_COLOUR = "#f4f1e6";
const TRAIL_FRAMES = 120;

/** @type {import("sparrer/stage").Painter} */
export const hunt = {
  down: 1,

  keepInView: (replay, frame) => aroundBoard(replay, replay.tracks.filter((track) => track.shape === "wolf").map((track) => placeAt(track, frame))),

  paint(scene) {
    const { pen, scale, onScreen, trail, replay, frame, seat } = scene;
    paintBoard(scene);
    let living = 0;
    for (const track of replay.tracks.toReversed()) {
      const at = onScreen(placeAt(track, frame));
      if (track.shape === "wolf") {
        line(pen, trail(track, TRAIL_FRAMES), `${WOLF_COLOUR}88`, 1.5);
        symbol(pen, at, (valueAt(track.heading, frame) * Math.PI) / 180, WOLF, WOLF_COLOUR);
      } else if (track.shape === "herd") {
        circle(pen, at, 5, "#7cc4ff", 1.5);
      } else if (isPresent(track, frame)) {
        living += 1;
        circle(pen, at, Math.max(2.4, 4 * scale), SHEEP_COLOUR);
        if (track.id === seat) circle(pen, at, 9, "#ffffffbb", 1.2);
      } else {
        circle(pen, at, 1.6, "#d9534f99");
      }
    }
    return living ? `${living} sheep left` : `all caught in ${replay.duration} ticks`;
  },
};

/** @param {import("sparrer/stage").Scene} scene */
export function paintBoard({ pen, width, height, scale, onScreen, replay }) {
  const board = replay.backdrop.board ?? [1, 1];
  pen.fillStyle = "#13211c";
  pen.fillRect(0, 0, width, height);
  pen.fillStyle = "#244234";
  pen.fillRect(...onScreen([0, 0]), board[0] * scale, board[1] * scale);
}

/**
 * The board with room for the wolf's turns, and these places, since nothing keeps the wolf near.
 * @type {(replay: import("sparrer/replay").Replay, places: Point[]) => Point[]}
 */
export function aroundBoard({ backdrop }, places) {
  const [width, height] = backdrop.board ?? [1, 1];
  return [[-0.12 * width, -0.12 * height], [1.12 * width, 1.12 * height], ...places];
}
