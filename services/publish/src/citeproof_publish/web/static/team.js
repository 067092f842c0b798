// The forms that give access: a new key for the user who is signed in, and the users of a collection.

import { call, submit } from "./api.js";

document.querySelector(".new-key")?.addEventListener("submit", (event) =>
  submit(event, async ({ elements: { days, key } }) => {
    key.value = (await call("POST", "/v1/keys", { days: days.valueAsNumber })).key;
    key.closest("label").hidden = false;
    key.select();
  }),
);

const access = document.querySelector("[data-access]");
access?.addEventListener("change", ({ target }) => {
  if (target.name === "users" && target.checked) access.elements.limited.checked = true;
});
access?.addEventListener("submit", (event) =>
  submit(event, async () => {
    const users = access.elements.limited.checked ? new FormData(access).getAll("users") : null;
    await call("PUT", access.dataset.access, { users });
    location.reload();
  }),
);
