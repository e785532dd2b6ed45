// The server's other pages: a tournament's scoreboard, and its sign-up.
//
// The scoreboard is shown in a frame over the game. In a tab of its own it would put the game's tab to
// sleep, and the pilot would miss their race.

import { textOf } from "./bridge.js";

const overlay = /** @type {HTMLElement} */ (document.getElementById("scoreboard"));

/**
 * The address of a page at the server's root, which is told a name.
 * @param {string} path
 * @param {number} name
 */
function addressOf(path, name) {
  return new URL(`../${path}#${new URLSearchParams({ name: textOf(name) })}`, document.baseURI).href;
}

/** @param {number} ownName */
function showScoreboard(ownName) {
  hideScoreboard();
  const frame = Object.assign(document.createElement("iframe"), { title: "Scoreboard", src: addressOf("", ownName) });
  overlay.append(frame);
  overlay.hidden = false;
}

function hideScoreboard() {
  if (!overlay.hidden) {
    overlay.querySelector("iframe")?.remove();
    overlay.hidden = true;
    document.getElementById("glcanvas")?.focus();
  }
}

overlay.querySelector("button")?.addEventListener("click", hideScoreboard);
addEventListener("popstate", hideScoreboard);

export const imports = {
  site_show_scoreboard: showScoreboard,
  site_hide_scoreboard: hideScoreboard,
  /** @param {number} name */
  site_open_sign_up: (name) => location.assign(addressOf("sign-up", name)),
};
