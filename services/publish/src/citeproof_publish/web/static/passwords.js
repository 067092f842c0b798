// Files that need a password.

import { element } from "./api.js";

export const passwordHeader = (password) => (password ? { "Citeproof-Password": encodeURIComponent(password) } : {});

/** Whether the reason why a file could not be read is a missing or wrong password. */
export const asksForPassword = (reason) => /^\w*password/.test(reason ?? "");

export function passwordField(tryAgain) {
  const field = element("input", { type: "password", autocomplete: "off", placeholder: "Password, then Enter", ariaLabel: "The file's password" });
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    tryAgain(field.value);
  });
  return field;
}
