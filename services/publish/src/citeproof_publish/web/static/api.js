// Calls to the public API, as the user who is signed in.

import { thisTab } from "./memory.js";

const meta = (name) => document.querySelector(`meta[name=${name}]`)?.content;
const CONTROLS = JSON.parse(meta("controls") ?? "[]");
const UNREACHABLE = "citeproof cannot be reached. Check your connection, and that its server is running.";
const GATEWAY_ERRORS = [502, 503, 504];

export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

/**
 * `body` is a file, or a value to send as JSON. A refusal is thrown as an Error with the problem's words and its
 * `status`. `unreachable` is set if citeproof itself did not answer, and then the request may or may not have arrived.
 */
export async function send(method, path, body, headers = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(path, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: { "X-CSRF-Token": meta("csrf-token"), ...(json && { "Content-Type": "application/json" }), ...headers },
  }).catch(() => null);
  if (response?.ok) return response;
  const status = response?.status;
  const problem = await response?.json().catch(() => null);
  const unreachable = !response || (!problem && GATEWAY_ERRORS.includes(status));
  const refusal = status === 401 ? "You are signed out. Sign in again in another tab, then reload." : problem?.detail;
  throw Object.assign(new Error(unreachable ? UNREACHABLE : (refusal ?? `The server answered ${status}.`)), { status, unreachable });
}

/** Like `send`, and returns the answer's JSON. */
export async function call(...request) {
  const response = await send(...request);
  if (response.status === 204) return null;
  const answer = await response.json().catch(() => {
    throw Object.assign(new Error(UNREACHABLE), { unreachable: true });
  });
  // The run's page will say that an earlier request made it.
  if (answer?.duplicate) thisTab.set("reused", answer.run_id);
  return answer;
}

/** One element of a page that the server renders. No text is ever turned into markup here. */
export function rendered(path, selector) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("GET", path);
    request.responseType = "document";
    request.onloadend = () => {
      const found = request.response?.querySelector(selector);
      if (found) resolve(found);
      else reject(new Error("This could not be loaded. Reload the page and try again."));
    };
    request.send();
  });
}

/** Rewords a message so that it names the page's controls, and not commands or flags. */
export const forPage = (message) => CONTROLS.reduce((text, [pattern, words]) => text.replace(new RegExp(pattern, "g"), words), message);

export function showFault(within, error) {
  const labelOf = (name) => within.elements?.[name]?.dataset?.label ?? name;
  const words = forPage(error?.message ?? "").replace(/^input[.:] ?/, "").replace(/^\w+(?=:)/, labelOf);
  const place = within.querySelector(".fault");
  if (place) place.textContent = words.charAt(0).toUpperCase() + words.slice(1);
}

/** Runs `action` for a form, once at a time, and shows its failure in the form. */
export async function submit(event, action) {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  showFault(form);
  try {
    await action(form);
  } catch (error) {
    showFault(form, error);
  } finally {
    form.ariaBusy = null;
  }
}

export function showLocalTimes(within) {
  for (const time of within.querySelectorAll("time")) {
    time.title = time.textContent;
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  }
}
