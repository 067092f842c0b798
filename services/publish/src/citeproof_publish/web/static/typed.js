// Keeps what was typed into the form that starts a run, until that run has its report.

import { thisBrowser, thisTab } from "./memory.js";

const MAIN_TEXT = "textarea:is(.statement, .draft)";
const LONGEST_STATEMENT = 2000;

/** Restores the form's fields, and returns a function that saves them. */
export function rememberTyping(form) {
  const fields = [...form.querySelectorAll("[data-widget]:not([type=file]), select:not([name=collection])")];
  const property = (field) => (field.type === "checkbox" ? "checked" : "value");
  const typed = thisTab.get("typed") ?? {};
  for (const field of fields) if (field.name in typed) field[property(field)] = typed[field.name];

  // Text typed under the wrong tab comes along.
  const main = form.querySelector(MAIN_TEXT);
  if (main && !(main.name in typed) && typed.latest?.length <= LONGEST_STATEMENT) main.value = typed.latest;

  function save() {
    for (const field of fields) typed[field.name] = field[property(field)];
    thisTab.set("typed", Object.assign(typed, main && { latest: main.value }));
  }
  form.addEventListener("input", save);
  return save;
}

/** The collection in the address comes first, and otherwise the one that was last picked. */
export function rememberCollection(select) {
  function keep() {
    thisBrowser.set("collection", select.value);
    for (const link of document.querySelectorAll(".tabs a")) link.href = withCollection(link.href);
  }
  function withCollection(href) {
    const url = new URL(href);
    url.searchParams.set("collection", select.value);
    return url;
  }
  const last = thisBrowser.get("collection");
  const named = new URLSearchParams(location.search).has("collection");
  if (!named && [...select.options].some(({ value }) => value === last)) select.value = last;
  keep();
  select.addEventListener("change", () => {
    keep();
    history.replaceState(null, "", withCollection(location.href));
  });
}

export const rememberRun = (id) => thisTab.set("started", { id, form: location.href });

/** On the page of a run that ended without a report, leads back to the form that started it. */
export function startAnother(link) {
  const started = thisTab.get("started");
  if (started?.id === link.dataset.again) link.href = started.form;
}

export function forgetTyping(report) {
  if (thisTab.get("started")?.id !== report.dataset.run) return;
  thisTab.set("typed");
  thisTab.set("started");
}
