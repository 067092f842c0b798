// Adding documents: chosen, dropped, or named by a URL.

import { call, rendered } from "./api.js";

const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

async function read(query, file, password) {
  const headers = password ? { "Citeproof-Password": encodeURIComponent(password) } : {};
  const { upload_id } = await call("POST", `/v1/uploads?${new URLSearchParams(query)}`, file, headers);
  for (;;) {
    const { added } = await call("GET", `/v1/readings/${upload_id}?wait=30`);
    if (added) return added;
  }
}

function outcomeOf(added) {
  const unread = added.filter(({ status }) => status !== "ready");
  const ready = added.length - unread.length;
  if (!ready) return ["failed", "Unreadable", unread[0]?.reason ?? "it holds no documents"];
  const leftOut = [...unread.map(({ reason }) => reason), ...added.flatMap(({ left_out }) => left_out)];
  if (leftOut.length) return ["partial", "Partly read", `${leftOut.length} left out; the first: ${leftOut[0]}`];
  return ["accepted", "Ready", ready > 1 ? `${ready} documents` : ""];
}

/** A dropped folder counts as the files in it, without the hidden ones. */
async function* filesOf(entry) {
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))];
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of batch) if (!/^(\.|~\$)/.test(child.name)) yield* filesOf(child);
  }
}

/** Files are sent one at a time. `changed` is called whenever the queue has emptied. */
export function dropzone(form, changed) {
  const zone = form.querySelector(".dropzone");
  const chooser = zone.querySelector("input");
  const most = Number(zone.dataset.most);
  let queue = Promise.resolve();
  let waiting = 0;
  let failures = 0;

  function add(source, file, password, row = form.querySelector(".uploads").appendChild(element("li"))) {
    const query = { ...source, collection: form.elements.collection.value };
    const show = (tone, status, detail = "") =>
      row.replaceChildren(
        element("span", { className: `pill ${tone}`, textContent: status }),
        element("bdi", { textContent: source.name ?? source.url }),
        element("span", { className: "meta", textContent: detail }),
      );
    if (file?.size > most) return show("failed", "Too large", `the limit is ${most / 1e6} MB`);
    show("running", "Reading");
    waiting += 1;
    queue = queue.then(async () => {
      const outcome = await read(query, file, password).then(outcomeOf, (error) => ["failed", "Not added", error.message]);
      show(...outcome);
      if (outcome[0] === "failed") failures += 1;
      if (/^\w*password/.test(outcome[2])) row.append(passwordField((typed) => add(source, file, typed, row)));
      if (!(waiting -= 1)) await changed().catch(() => {});
    });
  }

  chooser.addEventListener("change", () => {
    for (const file of chooser.files) add({ name: file.name }, file);
    chooser.value = "";
  });
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  document.addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("over");
  });
  document.addEventListener("dragleave", () => zone.classList.remove("over"));
  document.addEventListener("drop", async (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.remove("over");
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

function passwordField(tryAgain) {
  const field = element("input", { type: "password", autocomplete: "off", placeholder: "Password, then Enter", ariaLabel: "The file's password" });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    tryAgain(field.value);
  });
  return field;
}

export function library(form) {
  const uploads = dropzone(form, async () => {
    const fresh = await rendered(location.href, "main");
    for (const part of ["#held", ".tabs"]) document.querySelector(part).replaceWith(fresh.querySelector(part));
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    uploads.add({ url: form.elements.url.value });
    form.reset();
  });
}
