// The controls of the host's page. One request is made at a time, so a double tap does a thing once.

import { _ } from "./language.js";
import { $, button, element } from "./parts.js";
import { post } from "./requests.js";

const SAID_MS = 5000;
const DOUBLE_TAP_MS = 400;
const MANY_NAMES = 16;

let busy = false;
let fading;

export function say(text, refused = false) {
  clearTimeout(fading);
  Object.assign($("#said"), { textContent: text, className: refused ? "refused" : "" });
  fading = setTimeout(() => ($("#said").textContent = ""), refused ? 3 * SAID_MS : SAID_MS);
}

// `work` gives the words for its success. Returns whether it succeeded.
export async function attempt(work, refuse = (text) => say(text, true)) {
  if (busy) return false;
  busy = true;
  document.body.ariaBusy = true;
  try {
    say((await work()) ?? "");
    return true;
  } catch (error) {
    (error.done ? (text) => say(text, true) : refuse)(error.message); // done, but not saved
    return Boolean(error.done);
  } finally {
    busy = false;
    document.body.ariaBusy = false;
    dispatchEvent(new Event("asked"));
  }
}

export const send = (action, body, done) => post(`/api/host/${action}`, body).then(() => done);
export function sendToConfirm(action, body, done) {
  sayToConfirm();
  return post(`/api/host/${action}`, body, true).then(() => done);
}

export function sayToConfirm() {
  const text = _("Now go to the box, and confirm it there.");
  const waiting = $("dialog[open] [role=alert]");
  if (waiting) waiting.textContent = text;
  else say(text);
}

export const act = (action, body, done) => attempt(() => send(action, body, done));

// The second tap of two may land on whatever the first has put in its place.
let lastTap = { at: -Infinity };
addEventListener("click", (event) => {
  const { timeStamp: at, clientX: x, clientY: y, target } = event;
  if (!event.detail || !target.closest("button:not(.repeats)")) return;
  const again = at - lastTap.at < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < 10;
  lastTap = { at, x, y };
  if (!again) return;
  event.preventDefault();
  event.stopPropagation();
}, true);

export const buttons = (...children) => element("p", "buttons", ...children.filter(Boolean));
export const field = (label, options, tag = "input") => element("label", "", label, Object.assign(element(tag, ""), { required: true, ...options }));

export function form(label, submit, ...children) {
  const node = element("form", "", ...children, buttons(element("button", "main", label)));
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (await attempt(() => submit(Object.fromEntries(new FormData(node))))) node.reset();
  };
  return node;
}

// Asks before something that is hard to undo. A refusal is shown in it, and what was typed stays.
export function ask(question, label, submit, ...children) {
  const refusal = Object.assign(element("p", "refusal"), { role: "alert" });
  const node = element("form", "", element("p", "", question), ...children, refusal);
  node.append(element("p", "buttons even", button(_("Cancel"), () => $("dialog").close()), element("button", "main", label)));
  node.onsubmit = async (event) => {
    event.preventDefault();
    const work = () => submit(Object.fromEntries(new FormData(node)));
    if (await attempt(work, (text) => (refusal.textContent = text))) $("dialog").close();
  };
  $("dialog").replaceChildren(node);
  $("dialog").showModal();
}

export function fileButton(label, chosen) {
  const input = Object.assign(element("input", "unseen"), { type: "file" });
  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    if (file) chosen(file);
  };
  return element("label", "button", label, input);
}

export function choices(settings) {
  return Object.entries(settings).map(([setting, { label, current, options }]) => {
    const select = element("select", "", ...options.map(([value, name]) => new Option(name, value, false, value === current)));
    select.onchange = async () => {
      const sending = setting === "locked" && select.value === "False" ? sendToConfirm : send;
      if (!(await attempt(() => sending("choose", { setting, value: select.value, was: current }, _("Saved"))))) select.value = current;
    };
    return element("label", "choice", label, select);
  });
}

// `nodes` are for `names`, in the same order.
export function finder(names, nodes) {
  const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/[łøđ]/g, (letter) => ({ ł: "l", ø: "o", đ: "d" })[letter]);
  const input = Object.assign(element("input", ""), { type: "search", placeholder: _("Find a name"), ariaLabel: _("Find a name"), hidden: names.length <= MANY_NAMES });
  input.oninput = () => nodes.forEach((node, place) => (node.hidden = !folded(names[place]).includes(folded(input.value))));
  return input;
}

// `picked` is changed in place, and keeps the order of the taps.
export function picker(names, picked, changed) {
  const nodes = names.map((name) => button(name, () => {
    picked.includes(name) ? picked.splice(picked.indexOf(name), 1) : picked.push(name);
    show();
  }));
  function show() {
    nodes.forEach((node, place) => (node.ariaPressed = picked.includes(names[place])));
    changed();
  }
  picked.splice(0, picked.length, ...picked.filter((name) => names.includes(name)));
  show();
  return Object.assign(element("div", "", finder(names, nodes), element("p", "buttons names", ...nodes)), { show });
}
