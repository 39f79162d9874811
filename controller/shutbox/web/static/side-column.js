// Fits the scoreboard to its screen.

import { $, all } from "./dom.js";
import { fitText } from "./fitting.js";

/** Anything smaller or more upright is laid out as a phone, and scrolls. board.css has the same limits. */
export const isTelevision = () => matchMedia("(min-width: 940px) and (orientation: landscape)").matches;

/** On a television nothing scrolls, so the lists at the foot give way to keep the QR code in view. */
export function fitPage() {
  const side = $("aside");
  const lastFirst = (/** @type {string} */ card) => [...all(`${card} li`).slice(1).reverse(), $(card)];
  const spare = [...lastFirst("#best"), ...lastFirst("#shut-boxes"), ...lastFirst("#leaders")];
  for (const node of spare) node.classList.remove("cut");
  for (const node of spare) if (side.scrollHeight > side.clientHeight + 1) node.classList.add("cut");
  fitText();
}

addEventListener("resize", fitPage);
document.fonts.addEventListener("loadingdone", fitPage);
