// Calls into the game, and bytes and text in and out of its memory.

import { showFailure } from "./cover.js";

/** What a function that replies returns when it has nothing to give. */
export const NO_REPLY = -1;

const encoder = new TextEncoder();
const decoder = new TextDecoder();
/** @type {Uint8Array} */
let waitingReply = new Uint8Array();
let hasCrashed = false;

/**
 * Runs some of the game. After a crash its memory can't be trusted, so nothing more is run.
 * @param {"frame" | "latehome_wake"} entry
 * @returns {boolean} whether the game is still alive
 */
export function callGame(entry) {
  try {
    if (!hasCrashed) {
      wasm_exports[entry]();
    }
  } catch (error) {
    hasCrashed = true;
    console.error(error);
    showFailure("The game has stopped because of a fault. Reload it: your seat is kept.");
  }
  return !hasCrashed;
}

/**
 * A copy of some of the game's bytes.
 * @param {number} slice the address of a `Slice`, which holds their address and their length
 */
export function bytesOf(slice) {
  const [start = 0, length = 0] = new Uint32Array(wasm_memory.buffer, slice, 2);
  return new Uint8Array(wasm_memory.buffer, start, length).slice();
}

/** @param {number} slice */
export function textOf(slice) {
  return decoder.decode(bytesOf(slice));
}

/**
 * Keeps bytes for the game to copy. Return what this returns.
 * @param {Uint8Array | string | null | undefined} value
 */
export function reply(value) {
  if (value === null || value === undefined) {
    return NO_REPLY;
  }
  waitingReply = typeof value === "string" ? encoder.encode(value) : value;
  return waitingReply.length;
}

/** @param {unknown} value */
export function replyJson(value) {
  return reply(JSON.stringify(value));
}

export const imports = {
  /** @type {(start: number, length: number) => void} */
  copy_reply: (start, length) => new Uint8Array(wasm_memory.buffer, start, length).set(waitingReply),
  clock_seconds: () => performance.now() / 1000,
  /** @param {number} count */
  random_bytes: (count) => reply(crypto.getRandomValues(new Uint8Array(count))),
  /** @param {number} line */
  log: (line) => console.debug(textOf(line)),
  log_has_audit: () => new URLSearchParams(location.search).has("audit"),
};
