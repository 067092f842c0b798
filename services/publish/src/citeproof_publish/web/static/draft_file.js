// A draft that comes from a file. Its text goes into the form, where it can still be edited.

import { call, showFault } from "./api.js";
import { asksForPassword, passwordField, passwordHeader } from "./passwords.js";

export function draftFile(form, changed) {
  const box = form.querySelector(".draft-file");
  const { draft, file: stored } = form.elements;
  const chooser = box.querySelector("[type=file]");
  let reading = Promise.resolve();

  function show() {
    const read = stored.value && JSON.parse(stored.value);
    const leftOut = read && read.file.left_out.length ? ` Not read: ${read.file.left_out.join("; ")}` : "";
    box.querySelector(".opened").hidden = !read;
    chooser.closest("label").hidden = Boolean(read);
    box.querySelector(".opened span").textContent = read ? `The draft is from ${read.file.name}.${leftOut}` : "";
  }

  function keep(read) {
    if (read) draft.value = read.draft;
    // A text area changes line ends, so its own value is what later edits are compared with.
    stored.value = read ? JSON.stringify({ ...read, draft: draft.value }) : "";
    show();
    changed();
  }

  async function open(file, password) {
    showFault(form);
    box.querySelector("[type=password]")?.remove();
    box.ariaBusy = "true";
    try {
      const { upload_id } = await call("POST", `/v1/uploads?${new URLSearchParams({ name: file.name })}`, file, passwordHeader(password));
      let added;
      while (!added) ({ added } = await call("GET", `/v1/readings/${upload_id}?wait=30`));
      if (asksForPassword(added[0]?.reason)) box.append(passwordField((typed) => (reading = open(file, typed))));
      keep(await call("GET", `/v1/readings/${upload_id}/draft`));
    } catch (error) {
      showFault(form, error);
      return error;
    } finally {
      box.ariaBusy = null;
      chooser.value = "";
    }
  }

  chooser.addEventListener("change", () => chooser.files.length && (reading = open(chooser.files[0])));
  // A file may have been chosen before this script had loaded.
  chooser.dispatchEvent(new Event("change"));
  box.querySelector(".opened button").addEventListener("click", () => keep());
  draft.addEventListener("input", () => draft.value.trim() || keep());
  for (const target of [draft, box]) {
    target.addEventListener("drop", (event) => {
      if (!event.dataTransfer.files.length) return;
      event.preventDefault();
      reading = open(event.dataTransfer.files[0]);
    });
  }
  show();

  /** Waits for a file that is being read. Its failure stops only the submission that was waiting for it. */
  async function finished() {
    const failure = box.ariaBusy && (await reading);
    if (failure) throw failure;
  }

  return { finished };
}

/** The input's `file`, with the text as it was read if the draft now differs. */
export function fileOf(field) {
  if (!field.value) return null;
  const { file, draft } = JSON.parse(field.value);
  return draft === field.form.elements.draft.value ? file : { ...file, text: draft };
}
