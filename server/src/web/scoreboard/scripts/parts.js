// Keeps each element that has `data-part` up to date. The server has already escaped what it sends.

import { exportedParts } from "./exported.js";
import { morph } from "./morph.js";

const EVERY_MS = 1000;
const PATIENCE_MS = 5000;

/** The HTML that each element was last given. @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * A part's HTML, or null if the server doesn't answer.
 * @param {string} name
 */
async function fetchPart(name) {
  if (exportedParts) return exportedParts[name] ?? "";
  // Safari 15, which runs the game, has no `AbortSignal.timeout`.
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  return fetch(`part/${encodeURIComponent(name)}`, { signal: patience.signal })
    .then((response) => (response.ok ? response.text() : null))
    .catch(() => null);
}

/**
 * Fetches an element's part, unless it names none, and says whether that changed it.
 * @param {HTMLElement} element
 */
export async function refresh(element) {
  const name = element.dataset.part;
  if (!name) return false;
  const html = await fetchPart(name);
  element.toggleAttribute("data-unanswered", html === null);
  document
    .getElementById("offline")
    ?.toggleAttribute("hidden", !document.querySelector("[data-unanswered]:not([data-part=''])"));
  if (html === null || html === shown.get(element) || name !== element.dataset.part) return false;
  shown.set(element, html);
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  morph(element, template.content);
  // Moving an element takes the focus from it.
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  return true;
}

/** @param {() => void} changed is called after each change. */
export function followParts(changed) {
  /** @type {NodeListOf<HTMLElement>} */
  const parts = document.querySelectorAll("[data-part]");
  parts.forEach(async (element) => {
    for (;;) {
      await new Promise((wake) => setTimeout(wake, EVERY_MS));
      if (!document.hidden && (await refresh(element))) changed();
    }
  });
}
