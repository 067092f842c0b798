// The form that starts a run.

import { call, submit } from "./api.js";
import { draftFile, fileOf } from "./draft_file.js";
import { chosenReports } from "./market.js";
import { rememberCollection, rememberRun, rememberTyping } from "./typed.js";
import { dropzone } from "./uploads.js";

const parted = (by) => (field) => field.value.split(by).filter((part) => part.trim());

const READERS = {
  switch: (field) => field.checked,
  list: parted(","),
  passages: parted(/^\s*---+\s*$/m),
  export: sendExport,
  file: fileOf,
  reports: chosenReports,
};

async function sendExport(field) {
  const [file] = field.files;
  if (!file) return null;
  const spelling = ["dates", "decimal"].map((name) => [name, field.form.elements[name].value]);
  const query = new URLSearchParams([["kind", field.name], ["name", file.name], ...spelling.filter(([, value]) => value)]);
  try {
    return (await call("POST", `/v1/exports?${query}`, file)).export_id;
  } catch (error) {
    throw new Error(`${field.name} (${file.name}): ${error.message}`);
  }
}

async function inputOf(form) {
  const input = {};
  for (const field of form.querySelectorAll("[data-widget]")) {
    const value = await (READERS[field.dataset.widget] ?? ((it) => it.value))(field);
    if (value) input[field.name] = value;
  }
  // Naming the default collection would make it an error that it does not exist yet.
  const collection = form.elements.collection?.value;
  return collection && collection !== "default" ? { ...input, collection } : input;
}

async function recount(select) {
  const { name, size } = await call("GET", `/v1/collections/${encodeURIComponent(select.value)}`);
  [...select.options].find((option) => option.value === name).textContent = `${name} (${size})`;
}

export function composer(form) {
  const uploads = form.querySelector(".dropzone") && dropzone(form, () => recount(form.elements.collection));
  const save = rememberTyping(form);
  const draft = form.querySelector(".draft-file") && draftFile(form, save);
  if (form.elements.collection) rememberCollection(form.elements.collection);

  form.addEventListener("submit", (event) =>
    submit(event, async () => {
      await Promise.all([uploads?.finished(), draft?.finished()]);
      const request = { kind: form.dataset.kind, depth: form.elements.depth?.value, input: await inputOf(form) };
      const { run_id } = await call("POST", "/v1/runs", request);
      save();
      rememberRun(run_id);
      location.assign(`/runs/${run_id}`);
    }),
  );

  form.addEventListener("keydown", (event) => {
    const plainEnter = event.target.matches(".statement") && !event.shiftKey;
    if (event.key !== "Enter" || event.isComposing || !(plainEnter || event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
