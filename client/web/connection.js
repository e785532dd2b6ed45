// The WebSocket to the game's server, and the timer that wakes the game between frames.

import { bytesOf, callGame, reply } from "./bridge.js";
import { IS_WEBKIT } from "./browser.js";

/** Where the socket is. Only a game server says so: a static site has none. */
export const socketUrl = (() => {
  const path = document.querySelector("meta[name=game-socket]")?.getAttribute("content");
  return path ? new URL(path, location.href.replace(/^http/, "ws")) : null;
})();

/** The close code for giving up on one socket to try another. The server keeps the seat. */
const TRYING_AGAIN = 4000;
/** With this many bytes unsent, the link has stalled, and inputs would only arrive too late. */
const BACKLOG = 2048;

/** @type {WebSocket | null} */
let socket = null;
/** @type {Uint8Array[]} */
let received = [];
let hasFailed = false;
let timer = 0;

function wake() {
  callGame("latehome_wake");
}

/** @param {number} code */
function close(code) {
  const old = socket;
  if (old) {
    old.onmessage = old.onclose = null;
    // Closing a socket that is still connecting can break all of Safari's, until Safari is restarted.
    if (IS_WEBKIT && old.readyState === WebSocket.CONNECTING) {
      old.onopen = () => old.close(code);
    } else {
      old.close(code);
    }
  }
  socket = null;
  received = [];
  hasFailed = false;
}

function open() {
  close(TRYING_AGAIN);
  if (!socketUrl) {
    return;
  }
  socket = new WebSocket(socketUrl);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    received.push(data instanceof ArrayBuffer ? new Uint8Array(data) : new Uint8Array());
    wake();
  };
  socket.onclose = () => {
    hasFailed = true;
    wake();
  };
}

document.addEventListener("visibilitychange", () => socket && wake());

export const imports = {
  socket_open: open,
  socket_close: close,
  /** @type {(frame: number, mayDrop: number) => void} */
  socket_send: (frame, mayDrop) => {
    if (socket?.readyState === WebSocket.OPEN && !(mayDrop && socket.bufferedAmount > BACKLOG)) {
      socket.send(bytesOf(frame));
    }
  },
  socket_receive: () => reply(received.shift()),
  socket_take_failure: () => {
    const failed = hasFailed;
    hasFailed = false;
    return failed;
  },
  /** @param {number} seconds */
  wake_after: (seconds) => {
    clearTimeout(timer);
    timer = setTimeout(wake, Math.ceil(seconds * 1000));
  },
};
