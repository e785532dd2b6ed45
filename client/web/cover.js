// What covers the canvas while the game loads, or if it can't run.

const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const reload = /** @type {HTMLElement} */ (document.getElementById("reload"));

reload.addEventListener("click", () => location.reload());

/** @param {number} bytes how much of the game has come */
export function showProgress(bytes) {
  progress.value = bytes;
}

export function hideCover() {
  cover.hidden = true;
}

/** @param {string} words */
export function showFailure(words) {
  message.textContent = words;
  progress.hidden = true;
  reload.hidden = cover.hidden = false;
}
