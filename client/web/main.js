// Starts the game once it has been downloaded, or says plainly why it can't run here.
//
// The game is the same Rust client as on a desktop. miniquad's gl.js gives it WebGL and input events,
// and the modules below give it the rest. client/src/platform/web/js.rs lists what each provides.

import * as bridge from "./bridge.js";
import * as connection from "./connection.js";
import { hideCover, showFailure, showProgress } from "./cover.js";
import { readBody } from "./download.js";
import * as gamepads from "./gamepads.js";
import * as keyboard from "./keyboard.js";
import * as replayRequest from "./replay_request.js";
import * as site from "./site.js";
import * as speaker from "./speaker.js";
import * as storage from "./storage.js";
import * as tab from "./tab.js";
import * as text from "./text.js";
import * as gameWindow from "./window.js";

const MODULES = [bridge, connection, gamepads, keyboard, replayRequest, site, speaker, storage, tab, text, gameWindow];

/** @param {Promise<Response | null>} download */
async function start(download) {
  if (!gameWindow.createContext()) {
    return showFailure(
      "This browser has no WebGL, which the game needs. Try another, or turn on hardware acceleration in its settings.",
    );
  }
  const response = await download;
  const bytes = response && (await readBody(response, Number.POSITIVE_INFINITY, showProgress).catch(() => null));
  if (!bytes) {
    return showFailure("The game couldn't be downloaded. Check that you are still on the host's network.");
  }
  gameWindow.adjustImports();
  const latehome = Object.assign({}, ...MODULES.map((module) => module.imports));
  const { instance } = await WebAssembly.instantiate(bytes, { ...importObject, latehome });
  wasm_exports = /** @type {GameExports} */ (/** @type {unknown} */ (instance.exports));
  wasm_memory = wasm_exports.memory;
  gameWindow.open(hideCover);
}

// Without a download, index.html has already said that the browser is too old.
if (gameDownload) {
  start(gameDownload).catch((error) => {
    console.error(error);
    showFailure(`This browser couldn't start the game (${error}). Try a newer one.`);
  });
}
