// A run's stages and spend, as they happen.

const RETRY_MILLISECONDS = 5000;

export function progress(card) {
  const stages = [...card.querySelectorAll("[data-stage]")];
  const questions = new Map();
  const events = new EventSource(card.dataset.events);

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
    const spent = Number(cost_usd);
    card.querySelector(".spent").textContent = `$${spent.toFixed(spent > 0 && spent < 1 ? 4 : 2)}`;
  });

  events.addEventListener("end", () => {
    events.close();
    location.reload();
  });

  // The browser reconnects by itself, unless it was refused.
  events.addEventListener("error", () => {
    if (events.readyState === EventSource.CLOSED) setTimeout(() => location.reload(), RETRY_MILLISECONDS);
  });
}
