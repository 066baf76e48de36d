// Shows the picture that a world has rendered of itself, beside what each agent is doing.

import { text } from "sparrer/canvas";
import { DIM } from "sparrer/glyphs";
import { goalName, ownPlayer, takesPart, updateAt, valueAt } from "sparrer/replay";

/** @import {Scene} from "sparrer/stage" */

const LINE = 17;
const MOST_LISTED = 8;

/**
 * The last picture stays until the next has been decoded, so that nothing flickers.
 * @param {() => void} redraw
 */
export function renderedPainter(redraw) {
  /** @type {{wanted?: string, isLoading?: boolean, image?: HTMLImageElement}} */
  const state = {};
  /** @type {(scene: Scene, address: string, width: number) => void} It takes so much of the scene's left. */
  return ({ pen, height, replay, frame, time, seat }, address, width) => {
    if (state.wanted !== address && !state.isLoading) {
      const image = Object.assign(new Image(), { src: address });
      Object.assign(state, { wanted: address, isLoading: true });
      image.decode().then(() => (state.image = image), () => {}).finally(() => {
        state.isLoading = false;
        redraw();
      });
    }
    const listed = replay.minds.slice(0, MOST_LISTED);
    const [{ image }, room] = [state, height - LINE * listed.length - 16];
    pen.fillStyle = "#0e1722";
    pen.fillRect(0, 0, width, height);
    if (image) {
      const scale = Math.min((width - 16) / image.width, (room - 8) / image.height);
      pen.drawImage(image, (width - scale * image.width) / 2, (room + 8 - scale * image.height) / 2, scale * image.width, scale * image.height);
    }
    listed.forEach((mind, index) => {
      const [running, down] = [valueAt(mind.running, updateAt(replay, time)), room + LINE * (index + 1)];
      const doing = !takesPart(replay, index, Math.min(frame, updateAt(replay, time))) ? "is out" : (ownPlayer(mind) ?? (running ? goalName(replay, running) : ""));
      text(pen, mind.name, [12, down], index === seat ? "#ffffff" : DIM, "left", 110);
      text(pen, doing, [130, down], "#ffc857", "left", width - 140);
    });
  };
}
