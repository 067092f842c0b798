// A click on a sentence shows its quotes. Without this script the same link loads the page with them.

import { element, rendered, showFault } from "./api.js";

const STEPS = { j: 1, k: -1 };
const MARGIN = 24;

export function evidence(panel) {
  const report = panel.closest(".report");
  const sentences = [...report.querySelectorAll("a.sentence:not(.continued)")];
  let current = sentences.find((each) => each.ariaCurrent);
  const bodies = new Map([[current?.dataset.sentence, panel.querySelector(".evidence-body")]]);
  if (panel.classList.contains("open")) current?.scrollIntoView({ block: "center" });

  function bodyOf(number) {
    const path = report.dataset.sentences + number + (report.dataset.query ?? "");
    if (!bodies.has(number)) bodies.set(number, rendered(path, ".evidence-body"));
    return bodies.get(number);
  }

  async function show(link) {
    const number = link.dataset.sentence;
    current?.removeAttribute("aria-current");
    const chosen = (current = sentences.find(({ dataset }) => dataset.sentence === number));
    chosen.setAttribute("aria-current", "true");
    history.replaceState(null, "", `?sentence=${number}`);
    try {
      const body = await bodyOf(number);
      if (chosen !== current) return;
      if (!panel.contains(body)) panel.querySelector(".evidence-body").replaceWith(body);
      showFault(panel);
    } catch (error) {
      bodies.delete(number);
      // The last sentence's quotes must not pass for this one's.
      panel.querySelector(".evidence-body").replaceWith(element("div", { className: "evidence-body" }));
      showFault(panel, error);
    }
    panel.classList.add("open");
    link.scrollIntoView({ block: "nearest" });
    reveal(link.dataset.claim);
  }

  /** Scrolls the panel, and not the page, to a claim, and on until its first quote is in view. A correction or a formula stays in view. */
  function reveal(ref) {
    const claims = [...panel.querySelectorAll(".claim")];
    const claim = claims.find(({ dataset }) => dataset.claim === ref) ?? claims[0];
    panel.scrollTop = claim ? claim.offsetTop - claims[0].offsetTop : 0;
    const mark = claim?.querySelector("mark")?.getBoundingClientRect();
    if (!mark || panel.querySelector(".correction, .derivation")) return;
    const frame = panel.getBoundingClientRect();
    const hidden = mark.bottom + MARGIN - Math.min(frame.bottom, innerHeight);
    panel.scrollTop += Math.max(0, Math.min(hidden, mark.top - frame.top - 3 * MARGIN));
  }

  /** The next sentence in a direction, among those that the filter leaves. */
  function neighbour(step) {
    const filtered = report.querySelector("#attention:checked");
    const wanted = sentences.filter((each) => each === current || !filtered || each.matches(".attention"));
    return wanted[wanted.indexOf(current) + step];
  }

  function close() {
    panel.classList.remove("open");
    current.focus({ preventScroll: true });
  }

  report.addEventListener("click", async (event) => {
    const link = event.target.closest("[data-sentence], .close");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.matches(".close")) return close();
    await show(link);
    panel.focus({ preventScroll: true });
  });

  document.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), textarea, select")) return;
    if (event.key === "Escape" && panel.classList.contains("open")) close();
    const next = event.key in STEPS && neighbour(STEPS[event.key]);
    if (!next) return;
    next.focus({ preventScroll: true });
    show(next);
  });
}
