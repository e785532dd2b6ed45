// What the browser keeps for the game. Any use of its storage throws if the player has blocked that.

import { bytesOf, NO_REPLY, reply, replyJson, textOf } from "./bridge.js";

/** The number is the version of this layout. */
const PREFIX = "latehome-1/";
const FILES = "files/";

/** @typedef {"localStorage" | "sessionStorage"} Area */
/** @typedef {{ written: number, base64: string }} StoredFile */

/**
 * @param {Area} area
 * @param {string} key
 * @returns {unknown} what was saved, or null
 */
export function load(area, key) {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {unknown} value
 * @returns {string | null} why it wasn't saved, if it wasn't
 */
export function save(area, key, value) {
  try {
    window[area].setItem(PREFIX + key, JSON.stringify(value));
    return null;
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    return isFull ? "the browser's storage for this site is full" : "the browser doesn't let this site store anything";
  }
}

/** @param {string} name */
function loadFile(name) {
  return /** @type {StoredFile | null} */ (load("localStorage", FILES + name));
}

function fileNames() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + FILES));
    return keys.map((key) => key.slice((PREFIX + FILES).length));
  } catch {
    return [];
  }
}

export const imports = {
  /** @param {number} name */
  storage_read: (name) => {
    const file = loadFile(textOf(name));
    try {
      return file ? reply(Uint8Array.from(atob(file.base64), (letter) => letter.charCodeAt(0))) : NO_REPLY;
    } catch {
      // The game takes an empty file for a damaged one, and says so.
      return reply("");
    }
  },
  /** @type {(name: number, bytes: number) => number} */
  storage_write: (name, bytes) => {
    const base64 = btoa(Array.from(bytesOf(bytes), (byte) => String.fromCharCode(byte)).join(""));
    return reply(save("localStorage", FILES + textOf(name), { written: Date.now(), base64 }));
  },
  /** @param {number} name */
  storage_remove: (name) => localStorage.removeItem(PREFIX + FILES + textOf(name)),
  storage_list: () =>
    replyJson(fileNames().map((name) => [name, Math.max(0, Date.now() - (loadFile(name)?.written ?? 0))])),
};
