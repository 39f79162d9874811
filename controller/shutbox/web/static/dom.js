// Builds and finds elements. Children are nodes or text, never markup, so a name stays a name.

/**
 * @template {Element} [Kind=HTMLElement]
 * @param {string} selector
 * @param {{ new (): Kind }} [_kind] The element's class, for the type checker.
 * @returns {Kind}
 */
export function $(selector, _kind) {
  const found = document.querySelector(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return /** @type {Kind} */ (found);
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
export const all = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Replaces an element's children.
 * @template {Element} Kind
 * @param {Kind} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.textContent = "";
  for (const child of children) {
    if (child instanceof Node) node.append(child);
    else if (child || child === 0) node.append(String(child));
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Child[]} children
 */
export const element = (tag, className, ...children) => fill(Object.assign(document.createElement(tag), { className }), ...children);

/**
 * @template {Element} Kind
 * @param {Kind} node
 * @param {Record<string, string | number | boolean>} attributes
 */
export function withAttributes(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  return node;
}

/**
 * Sets an element's text. An unchanged text is left alone, so that a screen reader does not repeat it.
 * @param {string} selector
 * @param {string} text
 */
export function setText(selector, text) {
  if ($(selector).textContent !== text) $(selector).textContent = text;
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const button = (label, onclick, className = "") => Object.assign(element("button", className, label), { type: "button", onclick });

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_unused, place) => place + 1);
