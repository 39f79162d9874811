// The pieces that the pages share: dice, tiles and the lines of a list.

import { element, upTo, withAttributes } from "./dom.js";
import { _ } from "./language.js";

/** The places of each face's pips, in a grid of nine. A hidden die has none. */
const PIPS = [[], [5], [3, 7], [3, 5, 7], [1, 3, 7, 9], [1, 3, 5, 7, 9], [1, 3, 4, 6, 7, 9]];

/** @param {number} face */
export function die(face, label = _("Die showing {face}", { face })) {
  const spots = upTo(9).map((spot) => element("i", PIPS[face].includes(spot) ? "pip" : ""));
  return withAttributes(element("span", "die", ...spots), { role: "img", "aria-label": label });
}

/**
 * @param {number} tile
 * @param {boolean} isOpen
 */
export const tileLabel = (tile, isOpen) => (isOpen ? _("Tile {tile} is open", { tile }) : _("Tile {tile} is shut", { tile }));

/**
 * @param {number} number
 * @param {boolean} isOpen
 */
export const tile = (number, isOpen, className = "") =>
  withAttributes(element("div", `tile ${isOpen ? "" : "shut"} ${className}`, number), { role: "img", "aria-label": tileLabel(number, isOpen) });

/**
 * One line of text that shrinks to fit its place.
 * @param {string} className
 * @param {Child[]} children
 */
export const fitted = (className, ...children) => element("span", `fit ${className}`, element("span", "", ...children));

/**
 * A name, with any notes beneath it and a figure beside it.
 * @param {string} name
 * @param {string | number} figure
 */
export const scoreLine = (name, figure, notes = "", className = "") =>
  element("li", className, fitted("name", name), element("b", "", figure), element("small", "", notes));
