// Adding documents: chosen, dropped, or named by a URL.

import { call, pause, rendered, showLocalTimes } from "./api.js";
import { asksForPassword, passwordField, passwordHeader } from "./passwords.js";
import { replaceButtons } from "./replacing.js";
import { uploadList } from "./upload_list.js";

const SYSTEM_FILE = /^(\.|~\$|(thumbs\.db|desktop\.ini|__MACOSX)$)/i;
const RETRY_MILLISECONDS = 2000;

/** Sends a file and waits for it to be read, also through a lost connection. Returns its status and the details. */
async function read(query, file, password, show) {
  let upload;
  try {
    upload = await call("POST", `/v1/uploads?${new URLSearchParams(query)}`, file, passwordHeader(password));
  } catch (error) {
    if (!error.unreachable) return ["Not added", error.message];
    return ["Not confirmed", "the connection was lost while it was sent; add it again if the collection lacks it"];
  }
  for (;;) {
    try {
      const { added } = await call("GET", `/v1/readings/${upload.upload_id}?wait=30`);
      if (added) return [...outcomeOf(added), added];
    } catch (error) {
      if (!error.unreachable) return ["Not confirmed", `it was received, but the result is unknown. ${error.message}`];
      show("Reading", "it was received; waiting for the connection to learn the result");
      await pause(RETRY_MILLISECONDS);
    }
  }
}

function outcomeOf(added) {
  const unread = added.filter(({ status }) => status !== "ready");
  const ready = added.length - unread.length;
  if (!ready) return ["Unreadable", unread[0]?.reason ?? "it holds no documents"];
  const leftOut = [...unread.map(({ reason }) => reason), ...added.flatMap(({ left_out }) => left_out)];
  if (leftOut.length) return ["Partly read", `${leftOut.length} left out; the first: ${leftOut[0]}`];
  const [earlier] = added.flatMap(({ resembles }) => resembles);
  if (earlier) return ["Both kept", `it may be a new version of ${earlier.external_id}`];
  const replaced = added.flatMap((each) => each.replaced).length;
  const notes = [ready > 1 && `${ready} documents`, replaced && `${replaced} earlier ${replaced > 1 ? "versions" : "version"} replaced`];
  return ["Ready", notes.filter(Boolean).join(", ")];
}

/** A dropped folder counts as the files in it, without hidden and system files. */
async function* filesOf(entry) {
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) if (!SYSTEM_FILE.test(child.name)) yield* filesOf(child);
  }
}

/** Files are sent one at a time. `changed` is called whenever the queue has emptied. */
export function dropzone(form, changed) {
  const zone = form.querySelector(".dropzone");
  const chooser = zone.querySelector("input");
  const most = Number(zone.dataset.most);
  const addRow = uploadList(form.querySelector(".uploads"));
  let queue = Promise.resolve();
  let waiting = 0;
  let failures = 0;

  function add(source, file, password) {
    const collection = form.elements.collection.value;
    const show = addRow(source.name ?? source.url, collection);
    if (file?.size > most) return show("Too large", `the limit is ${most / 1e6} MB`);
    show("Waiting");
    waiting += 1;
    queue = queue.then(async () => {
      show("Reading");
      const [status, detail, added = []] = await read({ ...source, collection, ...(file && { replace: false }) }, file, password, show);
      const row = show(status, detail.replace(/^[a-z_]+: /, ""));
      if (!["Ready", "Partly read", "Both kept"].includes(status)) failures += 1;
      row.append(...replaceButtons(collection, added, (...outcome) => show(...outcome) && changed().catch(() => {})));
      if (asksForPassword(detail)) row.append(passwordField((typed) => add(source, file, typed)));
      if (!(waiting -= 1)) await changed().catch(() => {});
    });
  }

  chooser.addEventListener("change", () => {
    for (const file of chooser.files) add({ name: file.name }, file);
    chooser.value = "";
  });
  // Files may have been chosen before this script had loaded.
  chooser.dispatchEvent(new Event("change"));
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    zone.classList.remove("over");
    if (event.defaultPrevented) return;
    event.preventDefault();
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    for (const [entry, file] of items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()])) {
      if (entry?.isDirectory) for await (const [name, inner] of filesOf(entry)) add({ name }, inner);
      else add({ name: file.name }, file);
    }
  });
  addEventListener("beforeunload", (event) => waiting && event.preventDefault());

  /** A run must not start without a file whose failure the user has had no time to see. */
  async function finished() {
    const seen = failures;
    await queue;
    if (failures > seen) throw new Error("A file could not be read. Submit again to go on without it.");
  }

  return { add, finished };
}

export function library(form) {
  // Loading the page anew would lose the files that wait to be sent.
  async function refresh() {
    const fresh = await rendered(location.href, "main");
    history.replaceState(null, "", fresh.ownerDocument.URL);
    showLocalTimes(fresh);
    for (const part of ["#held", ".tabs"]) document.querySelector(part).replaceWith(fresh.querySelector(part));
  }
  const uploads = dropzone(form, refresh);
  document.addEventListener("saved", (event) => {
    event.preventDefault();
    refresh().catch(() => location.reload());
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    uploads.add({ url: form.elements.url.value });
    form.reset();
  });
}
