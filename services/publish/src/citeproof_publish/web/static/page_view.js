// <page-view data-document data-spans="start-end ..."> shows those spans of a document's text on its PDF's own pages.
// For another kind of file it offers the download, if it has `data-download`.

import { call, element } from "./api.js";

const percent = (fraction) => `${100 * fraction}%`;

function highlight({ left, top, right, bottom }) {
  const box = element("span", { className: "highlight" });
  Object.assign(box.style, { left: percent(left), top: percent(top), width: percent(right - left), height: percent(bottom - top) });
  return box;
}

function pageFigure(path, number, boxes) {
  const image = element("img", { src: `${path}/pages/${number}.png`, alt: `Page ${number} of the original, with the quoted words highlighted` });
  const sheet = element("div", { className: "sheet" });
  const frame = element("div", { className: "frame", tabIndex: 0, role: "group", ariaLabel: `Page ${number}` });
  const zoom = element("button", { type: "button", className: "plain", textContent: "Whole page" });
  const caption = element("figcaption", { className: "meta", textContent: `Page ${number} of the original` });
  const figure = element("figure", { className: "original-page" });
  const marks = boxes.map(highlight);

  function scrollToMarks() {
    const left = Math.min(...marks.map((mark) => mark.offsetLeft));
    const right = Math.max(...marks.map((mark) => mark.offsetLeft + mark.offsetWidth));
    frame.scrollTo(Math.min(left - 12, (left + right - frame.clientWidth) / 2), marks[0].offsetTop - frame.clientHeight / 3);
  }

  image.addEventListener("load", scrollToMarks);
  image.addEventListener("error", () => figure.replaceWith(element("p", { className: "meta", textContent: `Page ${number} could not be shown.` })));
  zoom.addEventListener("click", () => {
    zoom.textContent = figure.classList.toggle("whole-page") ? "Closer" : "Whole page";
    scrollToMarks();
  });
  sheet.append(image, ...marks);
  frame.append(sheet);
  caption.append(zoom);
  figure.append(frame, caption);
  return figure;
}

async function fill(view) {
  const path = `/v1/documents/${view.dataset.document}`;
  const spans = new URLSearchParams(view.dataset.spans.split(" ").filter(Boolean).map((span) => ["span", span]));
  // The stored text stands beside this, and is enough where the original cannot be had.
  const placed = await call("GET", `${path}/boxes?${spans}`).catch(() => null);
  const pages = Map.groupBy(placed?.has_page_images ? placed.boxes : [], (box) => box.page);
  view.replaceChildren(...[...pages].map(([number, boxes]) => pageFigure(path, number, boxes)));
  if (placed?.has_original && "download" in view.dataset) {
    view.append(element("a", { className: "meta download", href: `${path}/original`, textContent: "Download the original" }));
  }
}

// A panel may hold dozens of quotes, and each page is drawn on request.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    fill(target);
  }
});

customElements.define(
  "page-view",
  class extends HTMLElement {
    connectedCallback() {
      watcher.observe(this);
    }
  },
);
