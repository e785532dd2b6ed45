// Keeps each part of the page up to date. The server has already escaped what it sends.
"use strict";

const EVERY_MS = 1000;
const PATIENCE_MS = 5000;

async function follow(element) {
  let shown = null;
  for (;;) {
    await new Promise((wake) => setTimeout(wake, EVERY_MS));
    const html = await fetch(`/part/${element.dataset.part}`, { signal: AbortSignal.timeout(PATIENCE_MS) })
      .then((response) => (response.ok ? response.text() : null))
      .catch(() => null);
    document.getElementById("offline").hidden = html !== null;
    if (html !== null && html !== shown) {
      element.innerHTML = shown = html;
    }
  }
}

document.querySelectorAll("[data-part]").forEach(follow);
