// The simulator's strip of lights. It draws the state that a real WLED strip would have been given.

import { $, element, fill, upTo } from "./dom.js";

const BULBS = 30;
/** @type {Record<number, string>} By the numbers of WLED's effects. */
const EFFECTS = { 2: "breathe", 9: "rainbow" };

const strip = fill($("#lights"), ...upTo(BULBS).map((place) => {
  const bulb = element("i", "");
  bulb.style.setProperty("--place", String(place / BULBS));
  return bulb;
}));

/** @param {SimulatorNews["lights"]} lights */
export function showLights(lights) {
  strip.hidden = !lights;
  if (!lights) return;
  const [{ fx, col: [colour] }] = lights.seg;
  strip.className = EFFECTS[fx] ?? "";
  strip.style.color = `rgb(${colour.join(",")})`;
  strip.dataset.preset = lights.ps > 0 ? String(lights.ps) : "";
}
