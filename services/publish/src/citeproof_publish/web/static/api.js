// Calls to the public API, as the user who is signed in.

const csrf = document.querySelector("meta[name=csrf-token]")?.content;

/** `body` is a file, or a value to send as JSON. A refusal is thrown as an Error with the problem's words. */
export async function call(method, path, body, headers = {}) {
  const json = body !== undefined && !(body instanceof Blob);
  const response = await fetch(path, {
    method,
    body: json ? JSON.stringify(body) : body,
    headers: { "X-CSRF-Token": csrf, ...(json && { "Content-Type": "application/json" }), ...headers },
  }).catch(() => {
    throw new Error("citeproof cannot be reached. If it runs on this machine, start it with `citeproof up`.");
  });
  const answer = await response.json().catch(() => null);
  if (response.ok) return answer;
  if (response.status === 401) throw new Error("You are signed out. Sign in again in another tab, then reload.");
  throw new Error(answer?.detail ?? `The server answered ${response.status}.`);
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

export function showFault(within, error) {
  const words = error?.message.replace(/^input[.:] ?/, "") ?? "";
  const place = within.querySelector(".fault");
  if (place) place.textContent = words.charAt(0).toUpperCase() + words.slice(1);
}

/** Runs `send` for a form, once at a time, and shows its failure in the form. */
export async function submit(event, send) {
  const form = event.target;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  showFault(form);
  try {
    await send(form);
  } catch (error) {
    showFault(form, error);
  } finally {
    form.ariaBusy = null;
  }
}
