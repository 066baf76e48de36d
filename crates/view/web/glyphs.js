// How an entity looks: its glyph and its colour, from its shape, its side and the backdrop.

import { circle, symbol } from "sparrer/canvas";

/** @import {Point} from "sparrer/canvas" */
/** @import {Backdrop, Look} from "sparrer/replay" */
/** @import {Scene} from "sparrer/stage" */

// The sides differ in shape as well as colour: all of the first is pointed, and all of the second has square corners.
const OUTLINES = [
  { aircraft: "M11 0L-8 8L-4 0L-8 -8Z", arrow: "M10 0L-7 6.5L-3.5 0L-7 -6.5Z", missile: "M7 0L-6 3L-4 0L-6 -3Z", site: "M0 -8L8 6H-8Z", point: "M0 -4L4 3H-4Z" },
  {
    aircraft: "M11 0L8 2H3L1 10H-2V2H-6L-7 5H-9V-5H-7L-6 -2H-2V-10H1L3 -2H8Z", arrow: "M10 0L2 6H-7V-6H2Z",
    missile: "M6 -1.2V1.2H-4V3.5H-6V-3.5H-4V-1.2Z", site: "M-6 -6H6V6H-6Z", point: "M-3 -3H3V3H-3Z",
  },
  // For whatever is on neither.
  { aircraft: "M9 0L4 5H-7V-5H4Z", arrow: "M10 0L-3 6L-7 0L-3 -6Z", missile: "M6 0L0 2L-6 0L0 -2Z", site: "M0 -8L8 0L0 8L-8 0Z", point: "M0 -4L4 0L0 4L-4 0Z" },
].map((side) => Object.fromEntries(Object.entries(side).map(([glyph, path]) => [glyph, new Path2D(path)])));
const SIDE_COLOURS = ["#ff6b5e", "#58b4ff", "#ffc857", "#d79bff", "#5fe0d0", "#ff9ecb"];
const NO_SIDE = "#9fd6a8";
export const DIM = "#8fa1b5";

/** @param {number | null | undefined} side */
export const outlinesOf = (side) => OUTLINES[Math.min(side ?? 2, 2)];

/** @type {(backdrop: Backdrop, side: number | null | undefined) => string} */
export const sideColour = ({ colours }, side) => (typeof side === "number" ? (colours[side] ?? SIDE_COLOURS[side % SIDE_COLOURS.length]) : NO_SIDE);

/** @type {(backdrop: Backdrop, shape: string, hasHeading: boolean) => Look} */
export const lookOf = ({ looks }, shape, hasHeading) =>
  looks.find((look) => look.shape === shape) ?? { shape, glyph: Object.hasOwn(OUTLINES[0], shape) ? shape : hasHeading ? "arrow" : "dot", sensed_as: [] };

/** @type {(scene: Scene, look: Look, side: number | null, at: Point, heading: number, colour: string, size?: number) => void} */
export function paintGlyph({ pen, scale, angleOf }, { glyph, radius }, side, at, heading, colour, size = 1) {
  const outline = outlinesOf(side)[glyph];
  if (outline) symbol(pen, at, glyph === "site" ? 0 : angleOf(heading), outline, colour, radius ? Math.max(0.6, Math.min(1.5, (radius * scale) / 10)) : size);
  else circle(pen, at, radius ? Math.max(2.4, radius * scale) : 5 * size, colour, glyph === "ring" ? 1.5 : 0);
}
