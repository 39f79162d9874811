// Sends requests to the box.

import { _ } from "./language.js";

const PATIENCE_MS = 10000;
const CONFIRMING_MS = 70000; // the box waits a minute for its own answer
export const NO_ANSWER = 0;
export const NOT_PAIRED = 401;
export const NOT_SAVED = 507;

/** @type {AbortController | undefined} It stops the file that is being sent. */
let uploading;

/** A refusal, or no answer at all. Its message is fit to show. */
export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof RequestError ? error.status : null);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} path
 * @param {RequestInit} options
 * @param {number} [patience] How long to wait, in milliseconds.
 */
async function ask(path, options, patience, controller = new AbortController()) {
  if (patience) setTimeout(() => controller.abort(), patience);
  const response = await fetch(path, { ...options, signal: controller.signal }).catch(() => {
    if (controller === uploading && controller.signal.aborted) throw new RequestError(_("That was cancelled, so nothing was changed."), NO_ANSWER);
    throw new RequestError(_("The box did not answer. Check the Wi-Fi, and see whether that was done before you try again."), NO_ANSWER);
  });
  if (!response.ok) throw new RequestError(await response.text(), response.status);
  return response;
}

/**
 * @template Answer
 * @param {string} path
 * @returns {Promise<Answer>}
 */
export const get = async (path) => (await ask(path, {}, PATIENCE_MS)).json();

/** @param {string} path */
export async function post(path, body = {}, confirming = false) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await ask(path, options, confirming ? CONFIRMING_MS : PATIENCE_MS)).json();
}

/**
 * @param {string} path
 * @param {Blob} file
 */
export async function upload(path, file) {
  uploading = new AbortController();
  return (await ask(path, { method: "POST", body: file }, undefined, uploading)).json();
}

export const stopUploading = () => uploading?.abort();

/**
 * Saves a file from the box, and returns its name.
 * @param {string} path
 */
export async function download(path) {
  const response = await ask(path, {});
  const name = response.headers.get("Content-Disposition")?.split('"')[1] ?? "";
  const file = await response.blob().catch(() => {
    throw new RequestError(_("The download was cut off, so nothing was saved. Try again."), NO_ANSWER);
  });
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name }).click();
  return name;
}
