// Goes on to this browser's private name for citeproof. Unlike a cookie, storage is not shared with other ports.

const target = new URL(document.currentScript.dataset.target);
try {
  target.hostname = localStorage.privateHost ??= target.hostname;
} catch {
  // With storage switched off, each sign-in gets a new name.
}
target.hash = location.hash;
// Some browsers cannot resolve a name under localhost, and their own error page would not say what to do.
fetch(new URL("/static/icon.svg", target), { mode: "no-cors" }).then(
  () => location.replace(target),
  () => document.querySelector("[role=alert]").removeAttribute("hidden"),
);
