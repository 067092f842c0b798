// Forms that run a market report again with one field of its input changed.

import { call, submit } from "./api.js";

const tickedReports = (within) => [...within.querySelectorAll("[name=report]:checked")].map((box) => box.value);

/** The reports that a new SWOT is to use, or null to let it choose. */
export const chosenReports = (fieldset) => (fieldset.elements.automatic.checked ? null : tickedReports(fieldset));

function correctedMatches(form) {
  const changed = [...form.querySelectorAll("[data-own]")].filter((field) => field.value !== field.defaultValue);
  if (!changed.length) throw new Error("No match has been changed.");
  const known = new Set([...form.querySelectorAll("datalist option")].map((option) => option.value));
  return changed.map((field) => {
    const theirs = field.value.trim();
    if (theirs && !known.has(theirs)) throw new Error(`They have no product named “${theirs}”: choose one from the list.`);
    return { own: field.dataset.own, theirs: theirs || null };
  });
}

const READERS = { matches: correctedMatches, reports: tickedReports };

export function rerun(form) {
  form.addEventListener("submit", (event) =>
    submit(event, async () => {
      const request = JSON.parse(form.dataset.request);
      delete request.input.recheck_of;
      request.input[form.dataset.rerun] = READERS[form.dataset.rerun](form);
      location.assign(`/runs/${(await call("POST", "/v1/runs", request)).run_id}`);
    }),
  );
}
