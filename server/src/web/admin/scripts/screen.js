// Shows the screen that the page's address names, and keeps it up to date.

import { morph } from "../../scoreboard/scripts/morph.js";
import { ask } from "./server.js";

const EVERY_MS = 2000;
/** For so long after something new appears, a tap is the second half of a double tap, and does nothing. */
const SETTLING_MS = 400;

const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
const clock = new Intl.DateTimeFormat(undefined, { weekday: "short", hour: "numeric", minute: "2-digit" });
/** How many screens have been asked for. An answer that comes after a later one was asked for is dropped. */
let asked = 0;
/** Whether the address has changed since a screen was last shown. */
let hasMoved = true;
let settledAt = 0;

export function settle() {
  settledAt = performance.now() + SETTLING_MS;
}

export function isSettling() {
  return performance.now() < settledAt;
}

export async function refresh() {
  const turn = ++asked;
  const answer = await ask(`admin/screen/${/^#(\w+(\?.*)?)$/.exec(location.hash)?.[1] ?? "home"}`);
  if (turn !== asked) return;
  document.getElementById("offline")?.toggleAttribute("hidden", answer !== null);
  if (!answer) return;
  for (const time of answer.content.querySelectorAll("time")) time.textContent = clock.format(new Date(time.dateTime));
  if (hasMoved) {
    hasMoved = false;
    screen.replaceChildren(answer.content);
    scrollTo(0, 0);
    settle();
  } else {
    morph(screen, answer.content);
  }
}

/** Shows the screen afresh, with nothing typed in it. */
export function showAfresh() {
  hasMoved = true;
  return refresh();
}

/**
 * The address of the screen called `name`, with a query.
 * @param {string} name
 * @param {HTMLInputElement} field gives the query's one key and its value.
 */
export function addressWith(name, field) {
  return `#${name}?${field.name}=${encodeURIComponent(field.value)}`;
}

export async function keepUpToDate() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, EVERY_MS));
    if (!document.hidden && (hasMoved || screen.querySelector("[data-live]"))) await refresh();
  }
}
