// Text in any script: painted with the browser's fonts, and typed with the device's own keyboard.

import { bytesOf, callGame, NO_REPLY, reply, replyJson, textOf } from "./bridge.js";
import { canvas } from "./window.js";

const WIDEST = 4096;
/** A line's height, and its baseline's distance from the top, as shares of the letters' size. */
const LINE_HEIGHT = 1.6;
const ASCENT = 1.15;

const painter = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d", { willReadFrequently: true })
);
const field = /** @type {HTMLInputElement} */ (document.getElementById("field"));
/** @type {"editing" | "done" | "cancelled"} */
let typing = "editing";
let fieldSerial = 0;

/**
 * @param {string} text
 * @param {number} size in pixels
 * @returns {number[]} the picture's width, height and ascent
 */
function paint(text, size) {
  const font = `${size}px "Late Home", sans-serif`;
  painter.font = font;
  const width = Math.min(Math.max(Math.ceil(painter.measureText(text).width), 1), WIDEST);
  const [height, ascent] = [Math.ceil(size * LINE_HEIGHT) || 1, Math.round(size * ASCENT)];
  // A new size clears the canvas, and its font too.
  Object.assign(painter.canvas, { width, height });
  Object.assign(painter, { font, fillStyle: "white" });
  painter.fillText(text, 0, ascent);
  return [width, height, ascent];
}

function paintedPixels() {
  const { data } = painter.getImageData(0, 0, painter.canvas.width, painter.canvas.height);
  return new Uint8Array(data.buffer);
}

field.addEventListener("keydown", (event) => {
  // While an input method is composing, these keys are its own.
  if (!event.isComposing && !event.repeat && (event.key === "Enter" || event.key === "Escape")) {
    typing = event.key === "Enter" ? "done" : "cancelled";
  }
});
// The game must hear of a key that was down when the field opened, or it would stay down.
field.addEventListener("keyup", (event) => canvas.onkeyup?.(event));
// gl.js would swallow the paste.
field.addEventListener("paste", (event) => event.stopPropagation());
// An iPhone shows its keyboard only for a focus that is given during a touch. So the game gets a frame at
// once, to act on the tap, and if that opens the field, another to place it. The window hears after gl.js.
addEventListener("touchend", ({ target, touches }) => {
  if (target === canvas && touches.length === 0) {
    const serial = fieldSerial;
    if (callGame("frame") && fieldSerial !== serial) {
      callGame("frame");
    }
    if (!field.hidden) {
      field.focus();
    }
  }
});
// A click beside the field mustn't take the keys from it.
canvas.addEventListener("mousedown", (event) => field.hidden || event.preventDefault());

export const imports = {
  /** @param {number} font */
  text_add_font: (font) => document.fonts.add(new FontFace("Late Home", bytesOf(font))),
  /** @type {(text: number, size: number) => number} */
  text_paint: (text, size) => replyJson(paint(textOf(text), size)),
  text_pixels: () => reply(paintedPixels()),

  /** @type {(label: number, text: number, limit: number, masked: number) => number} */
  field_open: (label, text, limit, masked) => {
    field.setAttribute("aria-label", textOf(label));
    Object.assign(field, { type: masked ? "password" : "text", value: textOf(text), maxLength: limit, hidden: true });
    typing = "editing";
    fieldSerial += 1;
    return fieldSerial;
  },
  /** @type {(x: number, y: number, width: number, height: number) => number} */
  field_poll: (x, y, width, height) => {
    Object.assign(field.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    if (field.hidden) {
      field.hidden = false;
      field.focus();
      field.select();
    }
    const state = typing;
    typing = "editing";
    // Half of a surrogate pair, which `maxLength` can leave, is no text at all.
    const text = field.value.replace(/\p{Surrogate}/gu, "");
    return state === "cancelled" ? NO_REPLY : replyJson([text, state === "done"]);
  },
  /** @param {number} serial */
  field_close: (serial) => {
    if (serial === fieldSerial) {
      Object.assign(field, { value: "", hidden: true });
      canvas.focus();
    }
  },
};
