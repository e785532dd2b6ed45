// What is printed on the keys. On plain HTTP a browser tells that only as each key is pressed.

/** The rows whose keys move about between layouts, each with the PC scan code of its first key. */
const ROWS = [
  { first: 2, codes: "Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9 Digit0 Minus Equal" },
  { first: 16, codes: "KeyQ KeyW KeyE KeyR KeyT KeyY KeyU KeyI KeyO KeyP BracketLeft BracketRight" },
  { first: 30, codes: "KeyA KeyS KeyD KeyF KeyG KeyH KeyJ KeyK KeyL Semicolon Quote" },
  { first: 44, codes: "KeyZ KeyX KeyC KeyV KeyB KeyN KeyM Comma Period Slash" },
];
const CODES = new Map(ROWS.flatMap(({ first, codes }) => codes.split(" ").map((code, index) => [first + index, code])));

/**
 * miniquad's numbers for the keys that gl.js gets wrong. miniquad would take gl.js's number for the
 * backquote to be the apostrophe, and has no other for it.
 * @type {Record<string, number | undefined>}
 */
const CORRECTIONS = { Quote: 39, Slash: 47, Backquote: 0 };
const uncorrected = into_sapp_keycode;
into_sapp_keycode = (code) => CORRECTIONS[code] ?? uncorrected(code);

/**
 * What each key types, by its `KeyboardEvent.code`.
 * @type {Map<string | undefined, string>}
 */
const legends = new Map();

/** @param {KeyboardEvent} event */
function notice(event) {
  if (event.key?.length === 1 && !event.shiftKey && !event.altKey && !event.getModifierState("AltGraph")) {
    legends.set(event.code, event.key);
  }
  if (event.code === "F5") {
    // gl.js would keep it from reloading the page.
    event.stopPropagation();
  } else if (event.code === "F11") {
    // The game goes full screen itself, and the browser's own kind would undo that.
    event.preventDefault();
  }
}

addEventListener("keydown", notice, { capture: true });

export const imports = {
  /** @param {number} scanCode */
  key_legend: (scanCode) => legends.get(CODES.get(scanCode))?.codePointAt(0) ?? 0,
};
