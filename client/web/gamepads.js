// The gamepads that are plugged in. A browser shows one only after a button on it has been pressed.

import { NO_REPLY, replyJson } from "./bridge.js";

/**
 * For each pad, the buttons that were held at the last poll.
 * @type {Map<number, number[]>}
 */
const heldBefore = new Map();

/** @param {Gamepad} pad */
function read(pad) {
  const held = pad.buttons.flatMap((button, index) => (button.pressed ? [index] : []));
  const pressed = held.filter((index) => !heldBefore.get(pad.index)?.includes(index));
  heldBefore.set(pad.index, held);
  return { axes: [0, 1, 2, 3].map((axis) => pad.axes[axis] ?? 0), held, pressed };
}

function connectedPads() {
  try {
    return Array.from(navigator.getGamepads()).filter((pad) => pad !== null);
  } catch {
    // Some browsers offer no gamepads on plain HTTP, or inside another site's frame.
    return [];
  }
}

export const imports = {
  gamepads: () => {
    const pads = connectedPads();
    return pads.length > 0 ? replyJson(pads.map(read)) : NO_REPLY;
  },
};
