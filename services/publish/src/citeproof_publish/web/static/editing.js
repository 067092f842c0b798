// Editing a checked draft, checking a report again, and downloading the reviewed Word file.

import { call, element, send, submit } from "./api.js";
import { thisTab } from "./memory.js";

function recheck(event) {
  submit(event, async (form) => {
    const request = JSON.parse(form.dataset.recheck);
    const { draft, text } = form.elements;
    if (draft) request.draft = draft.value;
    if (text) request.edits[0].text = text.value;
    const { run_id } = await call("POST", form.action, request);
    location.assign(`/runs/${run_id}${location.search}`);
  });
}

/** The user's Word file: the stored one or, if that is gone, the one that they choose. */
async function originalOf(form) {
  const chooser = form.querySelector("[type=file]");
  if (chooser.files.length || !form.dataset.original) return chooser.files[0];
  try {
    return await (await send("GET", form.dataset.original)).blob();
  } catch (error) {
    if (error.status !== 404) throw error;
    chooser.closest("label").hidden = false;
    throw new Error("The Word file is not stored. Choose it here, then download again.");
  }
}

function downloadReviewed(event) {
  submit(event, async (form) => {
    const response = await send("POST", `/v1/reviewed-files?run_id=${form.dataset.run}`, await originalOf(form));
    element("a", { href: URL.createObjectURL(await response.blob()), download: form.dataset.name }).click();
  });
}

export function editing(report) {
  document.addEventListener("submit", (event) => {
    if (event.target.matches(".recheck")) recheck(event);
    if (event.target.matches(".reviewed")) downloadReviewed(event);
  });
  const filter = report.querySelector("#attention");
  if (!filter) return;
  filter.checked = thisTab.get("attention") ?? false;
  filter.addEventListener("change", () => thisTab.set("attention", filter.checked));
}
