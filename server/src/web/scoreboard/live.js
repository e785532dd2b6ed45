// Keeps each part of the page up to date. The server has already escaped what it sends.

const EVERY_MS = 1000;
const PATIENCE_MS = 5000;

/** @param {HTMLElement} element */
async function follow(element) {
  let shown = null;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, EVERY_MS));
    const html = await fetch(`/part/${element.dataset.part}`, { signal: AbortSignal.timeout(PATIENCE_MS) })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    document.getElementById("offline")?.toggleAttribute("hidden", html !== null);
    if (html !== null && html !== shown) {
      element.innerHTML = shown = html;
    }
  }
}

/** @type {NodeListOf<HTMLElement>} */
const parts = document.querySelectorAll("[data-part]");
parts.forEach(follow);
