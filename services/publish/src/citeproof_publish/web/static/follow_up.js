// The form under a brief's answer, which asks a question that follows from it.

import { call, submit } from "./api.js";

document.addEventListener("submit", (event) => {
  const { follow, depth } = event.target.dataset;
  if (!follow) return;
  submit(event, async (form) => {
    const input = { question: form.elements.question.value, follow };
    location.assign(`/runs/${(await call("POST", "/v1/runs", { kind: "brief", depth, input })).run_id}`);
  });
});
