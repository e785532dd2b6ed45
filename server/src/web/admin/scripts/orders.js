// Sends a form as an order, once, and shows what came of it.

import { refresh, settle, showAfresh } from "./screen.js";
import { ask } from "./server.js";

const TOAST_MS = 4000;
const TRIES = 3;
const BETWEEN_TRIES_MS = 1000;

const sheet = /** @type {HTMLElement} */ (document.getElementById("sheet"));
const toast = /** @type {HTMLElement} */ (document.getElementById("toast"));
/** The last order, if it got no answer. Giving it again sends the same id, so it is still obeyed only once. */
let unanswered = { body: "", id: "" };
/** What to do once the sheet is closed. @type {() => void} */
let afterSheet = () => {};

/**
 * The words of `admin` that a form stands for. Plain words come after `--`, so a name is never taken for an option.
 * @param {HTMLFormElement} form
 */
function wordsOf(form) {
  /** @type {string[]} */
  const words = JSON.parse(form.dataset.order ?? "[]");
  const plain = [];
  for (const [name, value] of new FormData(form)) {
    const field = form.querySelector(`[name="${name}"]`);
    if (field?.hasAttribute("data-flag")) words.push(name);
    else if (!name.startsWith("--")) plain.push(value);
    else if (value !== "" && value !== field?.getAttribute("data-was")) words.push(`${name}=${value}`);
  }
  return plain.length ? [...words, "--", ...plain] : words;
}

/** @param {string} body */
async function send(body) {
  // Plain HTTP has no `crypto.randomUUID`.
  const id = unanswered.body === body ? unanswered.id : crypto.getRandomValues(new Uint32Array(4)).join("-");
  const headers = { "Content-Type": "application/json", "Idempotency-Key": id };
  for (let tries = 1; ; tries++) {
    const answer = await ask("admin/order", { method: "POST", body, headers });
    unanswered = answer ? { body: "", id: "" } : { body, id };
    if (answer || tries === TRIES) return answer;
    await new Promise((wake) => setTimeout(wake, BETWEEN_TRIES_MS));
  }
}

/** @param {HTMLFormElement} form */
export async function give(form) {
  if (document.body.hasAttribute("aria-busy")) return;
  document.body.setAttribute("aria-busy", "true");
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  const answer = await send(JSON.stringify({ order: wordsOf(form) }));
  document.body.removeAttribute("aria-busy");
  settle();
  const outcome = answer?.content.firstElementChild;
  if (!answer || !(outcome instanceof HTMLElement)) {
    return say("No answer came, so it may not have been done. It is safe to press again.", "bad");
  }
  const isDone = answer.ok && !outcome.hasAttribute("data-pending");
  const leaves = form.closest("[data-leaves]") !== null;
  afterSheet = () => (isDone ? moveOn(form, leaves, outcome.dataset.next) : undefined);
  if (outcome.classList.contains("sheet")) {
    sheet.replaceChildren(outcome);
    sheet.hidden = false;
    sheet.focus();
  } else {
    say(outcome.textContent ?? "", "good");
    closeSheet();
  }
}

/**
 * @param {HTMLFormElement} form has had its order carried out.
 * @param {boolean} leaves is whether the form was a screen of its own.
 * @param {string | undefined} next is the address that the server says to go on to.
 */
async function moveOn(form, leaves, next) {
  if (next && next !== history.state?.from) return location.replace(next);
  if (leaves) return goBack();
  await refresh();
  form.reset();
}

/** Goes to the screen before this one, and never out of the page. */
export function goBack() {
  if (history.state?.from !== undefined) return history.back();
  history.replaceState(null, "", "#home");
  showAfresh();
}

/** @param {boolean} goesOn is whether to do what was waiting for the sheet to close. */
export function closeSheet(goesOn = true) {
  sheet.hidden = true;
  sheet.replaceChildren();
  settle();
  if (goesOn) afterSheet();
  afterSheet = () => {};
}

/**
 * Shows a line for a few seconds, or if it is bad news, for longer.
 * @param {string} words
 * @param {"good" | "bad"} tone
 */
export function say(words, tone) {
  const line = Object.assign(document.createElement("p"), { className: `toast ${tone}`, textContent: words });
  toast.replaceChildren(line);
  setTimeout(() => line.remove(), tone === "bad" ? 3 * TOAST_MS : TOAST_MS);
}
