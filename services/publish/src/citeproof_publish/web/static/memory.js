// What the browser remembers between pages. It is kept for each user, and cleared on signing out.

const user = document.querySelector(".who span")?.textContent ?? "";

/** Storage may be full or switched off, and then nothing is remembered. */
function memory(storage) {
  const attempt = (action) => {
    try {
      return action(window[storage]);
    } catch {
      return undefined;
    }
  };
  return {
    get: (key) => attempt((store) => JSON.parse(store.getItem(`${user}/${key}`))) ?? undefined,
    set: (key, value) => attempt((store) => store.setItem(`${user}/${key}`, JSON.stringify(value ?? null))),
    clear: () => attempt((store) => store.clear()),
  };
}

export const thisTab = memory("sessionStorage");
export const thisBrowser = memory("localStorage");
