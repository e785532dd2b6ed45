// The canvas that fills the page: its size, its frames, and keeping the browser's gestures off it.

import { keepAwake } from "./awake.js";
import { catchBack } from "./back.js";
import { callGame } from "./bridge.js";

export const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("glcanvas"));

/** Above this many pixels to a CSS pixel, a phone works much harder for a gain that can't be seen. */
const SHARPEST = 2;
/** A frame that comes this many ms early still counts, since a display's frames are never quite even. */
const FRAME_SLACK = 2;

const safeArea = getComputedStyle(/** @type {HTMLElement} */ (document.getElementById("safe-area")));
const coarsePointer = matchMedia("(pointer: coarse)");
/** The least time between frames, in ms. */
let frameGap = 0;

/**
 * Makes the context that gl.js will be given. The game smooths its own edges and draws from back to
 * front, so multisampling and a depth buffer would only cost a phone memory and time.
 * @returns {boolean} whether the browser has WebGL
 */
export function createContext() {
  return canvas.getContext("webgl", { antialias: false, depth: false }) !== null;
}

/** Replaces some of what gl.js gives the game. Call it before the game is instantiated. */
export function adjustImports() {
  // miniquad reads the scale once, so it mustn't change when the page is zoomed.
  const scale = Math.min(devicePixelRatio || 1, SHARPEST);
  // gl.js sizes the canvas by its global, and has already put that global's old value among the imports.
  dpi_scale = () => scale;
  Object.assign(importObject.env, { dpi_scale });
  // gl.js reports by alerts, which halt the page. WebKit may lack depth textures, which the game doesn't use.
  window.alert = (words) => words.includes("WEBGL_depth_texture") || console.error(words);
}

/**
 * Starts the game in the canvas.
 * @param {() => void} onFirstFrame
 */
export function open(onFirstFrame) {
  let due = 0;
  animation = (time) => {
    if (time >= due - FRAME_SLACK) {
      if (!callGame("frame")) {
        return;
      }
      if (due === 0) {
        onFirstFrame();
      }
      // Counting from when this frame was due keeps the rate on a display whose own isn't a multiple of it.
      due = Math.max(due + frameGap, time);
    }
    requestAnimationFrame(animation);
  };
  wasm_exports.main();

  // gl.js would read a dropped file of any size into the game's memory.
  window.ondrop = (event) => event.preventDefault();
  // A phone that is turned sends `resize` before the page has its new size.
  new ResizeObserver(() => dispatchEvent(new Event("resize"))).observe(canvas);
  keepAwake();
  catchBack(pressEscape);
}

function pressEscape() {
  const key = into_sapp_keycode("Escape");
  wasm_exports.key_down(key, 0, false);
  wasm_exports.key_up(key, 0);
  // The game suits its controls to the device that it heard from last.
  if (coarsePointer.matches) {
    wasm_exports.touch(SAPP_EVENTTYPE_TOUCHES_CANCELED, -1, 0, 0);
  }
}

/**
 * Does something that a browser allows only in answer to the player: now, or when their finger lifts.
 * @param {() => void} action
 */
export function withGesture(action) {
  if (navigator.userActivation?.isActive === false) {
    addEventListener("pointerup", action, { once: true });
  } else {
    action();
  }
}

/** @param {number} fullscreen */
function setFullscreen(fullscreen) {
  // The whole page, so that the text field still shows. An iPhone has no full screen.
  if (fullscreen) {
    withGesture(() => document.documentElement.requestFullscreen?.().catch(() => {}));
  } else if (document.fullscreenElement) {
    document.exitFullscreen();
  }
}

// The right button fires, and Safari zooms on a pinch whatever the style sheet says.
canvas.addEventListener("contextmenu", (event) => event.preventDefault());
document.addEventListener("gesturestart", (event) => event.preventDefault());
// A phone may take back the graphics memory of a page that isn't showing. A reload keeps the seat.
canvas.addEventListener("webglcontextlost", (event) => {
  event.preventDefault();
  if (document.hidden) {
    document.addEventListener("visibilitychange", () => location.reload());
  } else {
    location.reload();
  }
});

export const imports = {
  window_is_hidden: () => document.hidden,
  window_is_touched: () => coarsePointer.matches,
  /** @param {number} side from 0 for the top, clockwise */
  window_inset: (side) =>
    Number.parseFloat(safeArea.getPropertyValue(`padding-${["top", "right", "bottom", "left"][side]}`)) || 0,
  window_is_fullscreen: () => Boolean(document.fullscreenElement),
  window_set_fullscreen: setFullscreen,
  /** @param {number} frames a second, or 0 for no limit */
  window_set_frame_cap: (frames) => {
    frameGap = frames > 0 ? 1000 / frames : 0;
  },
};
