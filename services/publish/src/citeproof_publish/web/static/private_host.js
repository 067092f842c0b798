// Goes on to this browser's private name for citeproof. Unlike a cookie, storage is not shared with other ports.

const target = new URL(document.currentScript.dataset.target);
try {
  target.hostname = localStorage.privateHost ??= target.hostname;
} catch {
  // With storage switched off, each sign-in gets a new name.
}
target.hash = location.hash;
location.replace(target);
