// A page that is chosen by the address's #, and is drawn again only when what it shows has changed.

import { $, all, element, withAttributes } from "./dom.js";
import { fitText } from "./fitting.js";
import { NO_ANSWER, messageOf, statusOf } from "./requests.js";

/**
 * @param {string} title
 * @param {Child[]} children
 */
export const card = (title, ...children) => element("section", "card", element("h2", "", title), ...children);

/** @param {string} text */
export const note = (text) => element("p", "note", text);

/** @param {(Child | Child[])[]} items */
export const list = (items) => element("ul", "list", ...items.map((item) => element("li", "", ...[item].flat())));

/**
 * @param {string} href
 * @param {Child[]} children
 */
export const link = (href, ...children) => withAttributes(element("a", "", ...children), { href });

const typedFields = () => /** @type {HTMLInputElement[]} */ (all("#page input[name], #page textarea[name], #page select[name]"));

/** @param {HTMLInputElement} field */
const keyOf = (field) => `${location.hash} ${field.closest(".card")?.querySelector("h2")?.textContent} ${field.name} ${field.closest("label")?.firstChild?.textContent}`;

/**
 * Makes a change to the page, and carries whatever was being typed over to the fields that it puts in.
 * @param {() => void} change
 */
function keepingWhatIsTyped(change) {
  const before = new Map(typedFields().map((field) => [keyOf(field), field]));
  const focused = document.activeElement;
  change();
  for (const field of typedFields()) {
    const old = before.get(keyOf(field));
    if (!old || old === field) continue;
    if (old.value !== old.defaultValue) field.value = old.value;
    field.dispatchEvent(new Event("input"));
    if (old === focused) field.focus({ preventScroll: true });
    if (old === focused && typeof old.selectionStart === "number") field.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
}

/**
 * Returns a function that draws the page that the address names.
 * @param {Record<string, (...rest: string[]) => Part[] | Promise<Part[]>>} pages Each takes the rest of the address.
 */
export function router(pages) {
  /** @type {Map<string, HTMLElement>} */
  let drawn = new Map();
  let latest = 0;
  async function draw() {
    const [wanted, ...rest] = location.hash.slice(1).split("/");
    const name = Object.keys(pages).find((each) => each === wanted) ?? Object.keys(pages)[0];
    const mine = ++latest;
    /** @type {Part[]} */
    let parts;
    try {
      parts = await pages[name](...rest.map(decodeURIComponent));
    } catch (error) {
      if (statusOf(error) === NO_ANSWER && drawn.size) return;
      parts = [[messageOf(error), () => element("p", "card refusal", messageOf(error))]];
    }
    if (mine !== latest) return;
    drawn = new Map(parts.map(([shown, make], place) => {
      const key = JSON.stringify([location.hash, place, shown]);
      return [key, drawn.get(key) ?? make()];
    }));
    const nodes = [...drawn.values()];
    keepingWhatIsTyped(() => {
      all("#page > *").filter((node) => !nodes.includes(node)).forEach((node) => node.remove());
      nodes.forEach((node, place) => node.isConnected || $("#page").insertBefore(node, $("#page").children[place] ?? null));
    });
    all("nav a").forEach((tab) => tab.setAttribute("aria-current", tab.getAttribute("href") === `#${name}` ? "page" : "false"));
    fitText();
  }
  addEventListener("hashchange", () => draw().then(() => scrollTo(0, 0)));
  return draw;
}
