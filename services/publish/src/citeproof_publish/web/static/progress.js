// A run's stages and spend, as they happen.

import { call, pause, rendered } from "./api.js";

const RETRY_MILLISECONDS = 5000;
const REFRESH_MILLISECONDS = 700;

/** Returns a function that loads a draft's verdicts again. Calls during one load lead to one more. */
function verdictRefresher() {
  let due = false;
  let loading = false;
  return async () => {
    due = true;
    if (loading) return;
    for (loading = true; due; await pause(REFRESH_MILLISECONDS)) {
      due = false;
      const fresh = await rendered(location.href, "#verdicts").catch(() => null);
      if (fresh) document.querySelector("#verdicts").replaceWith(fresh);
    }
    loading = false;
  };
}

export function progress(card) {
  const stages = [...card.querySelectorAll("[data-stage]")];
  const questions = new Map();
  const events = new EventSource(card.dataset.events);
  const refreshVerdicts = document.querySelector("#verdicts") && verdictRefresher();

  events.addEventListener("progress", ({ data }) => {
    const { stage, question_ref, cost_usd } = JSON.parse(data);
    const index = stages.findIndex((each) => each.dataset.stage === stage);
    const current = question_ref ? index : index + 1;
    stages.forEach((each, place) => {
      each.classList.toggle("done", place < current);
      if (place === current) each.setAttribute("aria-current", "step");
      else each.removeAttribute("aria-current");
    });
    if (question_ref) {
      questions.set(stage, (questions.get(stage) ?? 0) + 1);
      stages[index].querySelector(".count").textContent = ` · ${questions.get(stage)} done`;
    } else {
      card.querySelector("[role=status]").textContent = stages[current]?.textContent ?? "";
    }
    refreshVerdicts?.();
    const spent = Number(cost_usd);
    card.querySelector(".spent").textContent = `$${spent.toFixed(spent > 0 && spent < 1 ? 4 : 2)}`;
  });

  events.addEventListener("end", () => {
    events.close();
    // A reload would restore this page's scroll position, and so hide the sentence that the address names.
    location.replace(location.pathname + location.search);
  });

  function showConnection(connected) {
    card.classList.toggle("disconnected", !connected);
    card.querySelector(".connected").hidden = !connected;
    card.querySelector(".notice").hidden = connected;
  }

  events.addEventListener("open", () => showConnection(true));

  // The browser reconnects by itself, unless it was refused.
  events.addEventListener("error", async () => {
    showConnection(false);
    if (events.readyState !== EventSource.CLOSED) return;
    do await pause(RETRY_MILLISECONDS);
    while (await call("GET", card.dataset.state).then(() => false, (error) => error.unreachable));
    location.reload();
  });
}
