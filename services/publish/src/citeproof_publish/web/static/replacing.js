// The offer to replace a document that a new upload may be a version of.

import { call, element } from "./api.js";

/** Returns a button for each earlier version. `done` gets the outcome's status and words. */
export function replaceButtons(collection, added, done) {
  const offers = added.flatMap((each) => each.resembles.map((earlier) => [each, earlier]));
  return offers.map(([each, earlier]) => {
    const name = earlier.external_id === each.external_id ? `the earlier ${earlier.external_id}` : earlier.external_id;
    const button = element("button", { type: "button", className: "small", textContent: `Replace ${name}` });
    const path = `/v1/collections/${encodeURIComponent(collection)}/documents/${earlier.document_id}?replaced_by=${each.document_id}`;
    button.addEventListener("click", () =>
      call("DELETE", path).then(
        () => done("Ready", `it replaced ${name}`),
        (error) => done("Both kept", error.message),
      ),
    );
    return button;
  });
}
