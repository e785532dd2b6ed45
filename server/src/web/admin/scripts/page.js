// What the organiser's page runs. The server draws every screen, and marks what can be done with `data-` attributes.

import { closeSheet, give, goBack, say } from "./orders.js";
import { addressWith, isSettling, keepUpToDate, refresh, showAfresh } from "./screen.js";
import { forgetKey, takeKeyFromAddress } from "./server.js";

/**
 * Offers a link to the phone's other apps, or else copies it. Plain HTTP allows neither, so there it is shown.
 * @param {HTMLElement} button
 */
async function share(button) {
  const url = button.dataset.share ?? "";
  if (navigator.share) return navigator.share({ url }).catch(() => {});
  try {
    await navigator.clipboard.writeText(url);
    say("The link is copied", "good");
  } catch {
    prompt("Copy this link", url);
  }
}

function signOut() {
  if (!confirm("Sign out? You will need your link to come back.")) return;
  forgetKey();
  showAfresh();
}

/** What a tap does on a button that has each attribute. @type {Record<string, (button: HTMLElement) => unknown>} */
const TAPS = { "data-back": goBack, "data-close": () => closeSheet(), "data-share": share, "data-sign-out": signOut };

addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button") : null;
  if (!button) return;
  if (isSettling()) return event.preventDefault();
  for (const name of button.getAttributeNames()) TAPS[name]?.(button);
});

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const field = form.querySelector("input");
  if (form.dataset.screen && field) location.assign(addressWith(form.dataset.screen, field));
  else give(form);
});

addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.hasAttribute("data-query"))) return;
  history.replaceState(history.state, "", addressWith("people", target));
  refresh();
});

addEventListener("keydown", ({ key }) => key === "Escape" && closeSheet());

addEventListener("hashchange", ({ oldURL }) => {
  // An entry of the history that has no state yet is new, and the one before it is of this page too.
  if (!history.state) history.replaceState({ from: new URL(oldURL).hash }, "");
  arrive();
});

document.addEventListener(
  "visibilitychange",
  () => !document.hidden && document.querySelector("[data-live]") && refresh(),
);

function arrive() {
  takeKeyFromAddress();
  if (!history.state) history.replaceState({}, "");
  closeSheet(false);
  showAfresh();
}

arrive();
keepUpToDate();
