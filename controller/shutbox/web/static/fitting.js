// Makes type smaller where it must be, so that no name or number is ever cut off.

import { all } from "./dom.js";

const SMALLEST = 0.3;

/** @param {HTMLElement} node */
const overflows = (node) => node.scrollWidth > node.clientWidth || (node.classList.contains("fit-box") && node.scrollHeight > node.clientHeight + 1);

/** Shrinks each `.fit` element until it fits its width, and each `.fit-box` element until it fits both ways. */
export function fitText() {
  const nodes = all(".fit, .fit-box");
  for (const node of nodes) node.style.removeProperty("--fit");
  for (const node of nodes) {
    for (let scale = 0.94; scale > SMALLEST && overflows(node); scale *= 0.94) node.style.setProperty("--fit", String(scale));
  }
}

addEventListener("resize", fitText);
document.fonts.addEventListener("loadingdone", fitText);
