// Wires up whatever the page has.

import { call, rendered, showLocalTimes, submit } from "./api.js";
import { composer } from "./composer.js";
import { editing } from "./editing.js";
import { evidence } from "./evidence.js";
import { rerun } from "./market.js";
import { thisBrowser, thisTab } from "./memory.js";
import { progress } from "./progress.js";
import { forgetTyping, startAnother } from "./typed.js";
import { library } from "./uploads.js";

const features = {
  ".composer": composer,
  ".library": library,
  "[data-events]": progress,
  ".evidence": evidence,
  "[data-rerun]": rerun,
  ".report": editing,
  ".report[data-run]": forgetTyping,
  "[data-again]": startAnother,
};
for (const [selector, start] of Object.entries(features)) document.querySelectorAll(selector).forEach((it) => start(it));

// A form with `data-api="METHOD /path"` sends its fields there as JSON. It then opens `data-then`, in which `{field}`
// stands for a field's value, or reloads the page, unless a feature takes over by cancelling the `saved` event.
document.addEventListener("submit", (event) => {
  const { api, then, confirm: question } = event.target.dataset;
  if (!api) return;
  submit(event, async (form) => {
    if (question && !confirm(question)) return;
    const fields = [...new FormData(form, event.submitter)].filter(([, value]) => value.trim());
    await call(...api.split(" "), fields.length ? Object.fromEntries(fields) : undefined);
    if (then) location.assign(then.replace(/{(\w+)}/, (_, name) => encodeURIComponent(form.elements[name].value)));
    else if (document.dispatchEvent(new CustomEvent("saved", { cancelable: true }))) location.reload();
  });
});

// Another tab may have signed in since this page was loaded, so the session's token is read again.
document.querySelector(".who")?.addEventListener("submit", (event) =>
  submit(event, async () => {
    const token = (await rendered("/runs", "head")).querySelector("[name=csrf-token]")?.content;
    if (token) await call("DELETE", "/v1/session", undefined, { "X-CSRF-Token": token });
    thisTab.clear();
    thisBrowser.clear();
    location.assign("/sign-in");
  }),
);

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

showLocalTimes(document);

for (const notice of document.querySelectorAll("[data-reused]")) {
  notice.hidden = notice.dataset.reused !== thisTab.get("reused");
  if (!notice.hidden) thisTab.set("reused", null);
}

document.querySelector(".whole mark")?.scrollIntoView({ block: "center" });

// Going back, and not forward, keeps the reader's place in the report.
document.querySelector("[data-back]")?.addEventListener("click", (event) => {
  if (!document.referrer.startsWith(event.target.href) || history.length < 2) return;
  event.preventDefault();
  history.back();
});
