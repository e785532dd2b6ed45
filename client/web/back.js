// The browser's Back, which on Android is also a drag in from the edge, does what Escape does.
//
// The page adds an entry to the tab's history, and Back then only leaves that entry. Browsers skip an
// entry that wasn't added in answer to the player, so Back twice with no press between leaves the page.

import { GESTURES } from "./browser.js";

/** The state of the entry that the page adds. */
const IN_GAME = "in-game";

/**
 * Whether a press may itself be Back: an arrow with Alt or Command, or a mouse's side button.
 * @param {Event} event
 */
function mayBeBack(event) {
  const { altKey, metaKey, button } = /** @type {MouseEvent} */ (event);
  return altKey || metaKey || button > 2;
}

/** @param {() => void} onBack */
export function catchBack(onBack) {
  for (const gesture of GESTURES) {
    addEventListener(gesture, (event) => {
      if (history.state !== IN_GAME && !mayBeBack(event)) {
        history.pushState(IN_GAME, "");
      }
    });
  }
  addEventListener("popstate", ({ state }) => state === IN_GAME || onBack());
}
