// Asking the box. A refusal is an Error whose message is fit to show.

import { _ } from "./language.js";

const PATIENCE_MS = 10000;
const CONFIRMING_MS = 70000; // the box waits a minute for its own answer

async function ask(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw Object.assign(new Error(_("The box did not answer. Check the Wi-Fi, and see whether that was done before you try again.")), { lost: true });
  }
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status, done: response.status === 507 });
  return response;
}

export const get = async (path) => (await ask(path, { signal: AbortSignal.timeout(PATIENCE_MS) })).json();

export async function post(path, body = {}, confirming = false) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await ask(path, { ...options, signal: AbortSignal.timeout(confirming ? CONFIRMING_MS : PATIENCE_MS) })).json();
}

export const upload = async (path, file) => (await ask(path, { method: "POST", body: file })).json();

export async function download(path) {
  const response = await ask(path);
  const name = response.headers.get("Content-Disposition").split('"')[1];
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(await response.blob()), download: name }).click();
  return name;
}
