// What belongs to this tab: what its address asks for, who joined from it, and its seat.
//
// The browser keeps one secret, and each open tab adds a number of its own to it. A tab asks the others
// for their numbers, and takes the one that it had before a reload, or else the lowest that is free.
// So two tabs are two pilots, and someone who closes the page and scans the code again has their seat back.

import { reply, replyJson, textOf } from "./bridge.js";
import { socketUrl } from "./connection.js";
import { load, save } from "./storage.js";

/** How long the other tabs have to answer, in ms. The game downloads meanwhile. */
const ROLL_CALL = 250;

/** @type {Set<number>} */
const takenNumbers = new Set();
/** @type {number | null} */
let ownNumber = null;
/** @type {string | null} */
let secret = null;
const channel = typeof BroadcastChannel === "function" ? new BroadcastChannel("latehome-seats") : null;

channel?.addEventListener("message", ({ data }) => {
  if (typeof data === "number") {
    takenNumbers.add(data);
  } else if (ownNumber !== null) {
    channel.postMessage(ownNumber);
  }
});

/** Asks which numbers the other tabs have. */
export function findSeat() {
  channel?.postMessage("roll call");
  return new Promise((resolve) => setTimeout(resolve, socketUrl ? ROLL_CALL : 0));
}

function claimNumber() {
  const before = load("sessionStorage", "seat-number");
  let number = typeof before === "number" && !takenNumbers.has(before) ? before : 0;
  while (takenNumbers.has(number)) {
    number += 1;
  }
  save("sessionStorage", "seat-number", number);
  channel?.postMessage(number);
  return number;
}

function browserSecret() {
  const stored = load("localStorage", "seat-secret");
  if (typeof stored === "string") {
    return stored;
  }
  const fresh = crypto.getRandomValues(new Uint32Array(8)).join("-");
  save("localStorage", "seat-secret", fresh);
  return fresh;
}

/** What was typed in at this same address before a reload. */
function rememberedGuest() {
  const memory = /** @type {{ address?: string, guest?: object } | null} */ (load("sessionStorage", "guest"));
  return memory?.address === location.href ? memory.guest : null;
}

function request() {
  const query = new URLSearchParams(location.search);
  const defaultPort = location.protocol === "https:" ? 443 : 80;
  return {
    server: socketUrl && [location.hostname.replace(/^\[|\]$/g, ""), Number(location.port) || defaultPort],
    name: query.get("name") || null,
    code: new URLSearchParams(location.hash.slice(1)).get("code"),
    ready: query.has("ready"),
    watch: query.has("watch"),
    replay: query.get("replay"),
    ...rememberedGuest(),
  };
}

// Another slip's address differs only after the #, which by itself loads nothing.
addEventListener("hashchange", () => location.reload());

export const imports = {
  tab_request: () => replyJson(request()),
  /** @param {number} guest */
  tab_remember: (guest) =>
    save("sessionStorage", "guest", { address: location.href, guest: JSON.parse(textOf(guest)) }),
  tab_seat_secret: () => {
    ownNumber ??= claimNumber();
    secret ??= browserSecret();
    return reply(`${secret}/${ownNumber}`);
  },
};
