// What belongs to this tab: what its address asks for, who joined from it, and its seat.
//
// Seats belong to one secret that the browser keeps, so every tab is the same pilot. The tab that
// joined last has the seat, and notes that where the other tabs can see it.

import { reply, replyJson, textOf } from "./bridge.js";
import { socketUrl } from "./connection.js";
import { load, save } from "./storage.js";

/** The highest number that `?player=` may give. */
const MOST_PLAYERS = 16;

/** No other tab has this secret, and a reload makes a new one. */
const ownSecret = crypto.getRandomValues(new Uint32Array(8)).join("-");
/**
 * Where in storage this tab has noted that it has a seat.
 * @type {string | null}
 */
let seatNote = null;

/** A browser that can store nothing keeps its seat only until the page is reloaded. */
function browserSecret() {
  const stored = load("localStorage", "seat-secret");
  if (typeof stored === "string") {
    return stored;
  }
  save("localStorage", "seat-secret", ownSecret);
  return ownSecret;
}

/** What was typed in at this same address before a reload. */
function rememberedGuest() {
  const memory = /** @type {{ address?: string, guest?: object } | null} */ (load("sessionStorage", "guest"));
  return memory?.address === location.href ? memory.guest : null;
}

function request() {
  const query = new URLSearchParams(location.search);
  const defaultPort = location.protocol === "https:" ? 443 : 80;
  const player = Number(query.get("player"));
  return {
    server: socketUrl && [location.hostname.replace(/^\[|\]$/g, ""), Number(location.port) || defaultPort],
    name: query.get("name") || null,
    player: Number.isInteger(player) && player >= 1 && player <= MOST_PLAYERS ? player : null,
    code: new URLSearchParams(location.hash.slice(1)).get("code"),
    ready: query.has("ready"),
    watch: query.has("watch"),
    assist: query.has("assist"),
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
  tab_browser_secret: () => reply(browserSecret()),
  tab_own_secret: () => reply(ownSecret),
  /** @param {number} seat */
  tab_take_seat: (seat) => {
    const key = `seat-holder/${textOf(seat)}`;
    seatNote = save("localStorage", key, ownSecret) === null ? key : null;
  },
  tab_has_lost_seat: () => seatNote !== null && (load("localStorage", seatNote) ?? ownSecret) !== ownSecret,
};
