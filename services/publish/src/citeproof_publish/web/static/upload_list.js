// The list of uploads: a summary, the failures, which stay until dismissed, and then the rest.

import { element, forPage } from "./api.js";
import { thisBrowser } from "./memory.js";

const TONES = { Waiting: "queued", Reading: "running", Ready: "accepted", "Partly read": "partial", "Both kept": "partial", "Not confirmed": "partial" };
const UNREMARKABLE = ["Waiting", "Reading", "Ready"];

export function uploadList(box) {
  const [summary, problems, others] = [".summary", ".problems", ".others"].map((part) => box.querySelector(part));
  const statuses = new Map();

  function summarise() {
    const counts = Map.groupBy(statuses.values(), (status) => status.toLowerCase());
    const parts = [...counts].map(([status, files]) => `${files.length} ${status}`);
    summary.textContent = statuses.size > 1 ? `${statuses.size} files: ${parts.join(", ")}` : "";
  }

  /** A file has one stored problem at most: its latest. */
  function store({ name, collection }, problem) {
    const stored = thisBrowser.get("uploads") ?? [];
    const rest = stored.filter((each) => each.name !== name || each.collection !== collection);
    if (problem || rest.length < stored.length) thisBrowser.set("uploads", problem ? [...rest, problem] : rest);
  }

  function fill(row, upload) {
    const { name, collection, status, detail } = upload;
    const problem = !UNREMARKABLE.includes(status);
    row.dataset.upload = JSON.stringify([collection, name]);
    row.replaceChildren(
      element("span", { className: `pill ${TONES[status] ?? "failed"}`, textContent: status }),
      element("bdi", { textContent: name }),
      element("span", { className: "meta", textContent: [problem && `in ${collection}`, forPage(detail)].filter(Boolean).join(" · ") }),
    );
    const list = problem ? problems : others;
    if (row.parentNode !== list) list.append(row);
    if (!problem) return;
    const dismiss = element("button", { type: "button", className: "plain", textContent: "Dismiss", ariaLabel: `Dismiss ${name}` });
    dismiss.addEventListener("click", () => {
      store(upload);
      statuses.delete(row);
      row.remove();
      summarise();
    });
    row.append(dismiss);
  }

  for (const upload of thisBrowser.get("uploads") ?? []) fill(element("li"), upload);

  /** Adds a row in place of the file's earlier problem. Returns a function that sets its status and gives the row. */
  return function addRow(name, collection) {
    const row = element("li");
    for (const earlier of [...problems.children].filter(({ dataset }) => dataset.upload === JSON.stringify([collection, name]))) {
      statuses.delete(earlier);
      earlier.remove();
    }
    return (status, detail = "") => {
      const upload = { name, collection, status, detail };
      statuses.set(row, status);
      store(upload, !UNREMARKABLE.includes(status) && upload);
      fill(row, upload);
      summarise();
      return row;
    };
  };
}
