// Wires up whatever the page has.

import { call, submit } from "./api.js";
import { composer } from "./composer.js";
import { evidence } from "./evidence.js";
import { progress } from "./progress.js";
import { library } from "./uploads.js";

const features = { ".composer": composer, ".library": library, "[data-events]": progress, ".evidence": evidence };
for (const [selector, start] of Object.entries(features)) document.querySelectorAll(selector).forEach((it) => start(it));

// A form with `data-api="METHOD /path"` sends its fields there as JSON.
document.addEventListener("submit", (event) => {
  const { api, then, confirm: question } = event.target.dataset;
  if (!api) return;
  submit(event, async (form) => {
    if (question && !confirm(question)) return;
    const fields = [...new FormData(form, event.submitter)].filter(([, value]) => value.trim());
    await call(...api.split(" "), fields.length ? Object.fromEntries(fields) : undefined);
    if (then) location.assign(then);
    else location.reload();
  });
});

const openMenus = () => document.querySelectorAll(".menu[open]");

document.addEventListener("click", ({ target }) => {
  for (const menu of openMenus()) menu.open = menu.contains(target) && !target.closest("a");
});

document.addEventListener("keydown", ({ key }) => {
  for (const menu of key === "Escape" ? openMenus() : []) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

for (const menu of document.querySelectorAll(".menu")) {
  menu.addEventListener("toggle", () => menu.open && menu.querySelector(".field > *")?.focus());
}

for (const time of document.querySelectorAll("time")) {
  time.title = time.textContent;
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

document.querySelector(".whole mark")?.scrollIntoView({ block: "center" });

// Going back, and not forward, keeps the reader's place in the report.
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (!document.referrer.startsWith(event.target.href) || history.length < 2) return;
  event.preventDefault();
  history.back();
});
