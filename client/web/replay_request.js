// A replay's bytes and its bots' notes, from files that the player chooses or from this site.

import { NO_REPLY, reply, replyJson, textOf } from "./bridge.js";
import { readBody } from "./download.js";
import { withGesture } from "./window.js";

/** @typedef {{ kind: "cancelled" | "failed" | "read", name?: string, why?: string }} Outcome */

/**
 * The latest request. An earlier one that ends late writes to an object that nothing reads.
 * @type {{ outcome?: Outcome, bytes?: Uint8Array, notes?: Uint8Array }}
 */
let latest = {};

/**
 * @param {typeof latest} request
 * @param {string} name
 * @param {number} limit
 * @param {Promise<ArrayBuffer>} reading which may stop early once it has more than `limit`
 * @param {() => Promise<ArrayBuffer> | undefined} readNotes which may fail, since most replays have none
 */
async function settle(request, name, limit, reading, readNotes) {
  try {
    const bytes = new Uint8Array(await reading);
    if (bytes.length > limit) {
      throw new Error(`it is too large: the limit is ${limit >> 20} MiB`);
    }
    const notes = await readNotes()?.catch(() => undefined);
    request.notes = notes && new Uint8Array(notes);
    request.bytes = bytes;
    request.outcome = { kind: "read", name };
  } catch (error) {
    request.outcome = { kind: "failed", name, why: error instanceof Error ? error.message : String(error) };
  }
}

/**
 * @param {string} path
 * @param {number} limit
 */
async function download(path, limit) {
  const url = new URL(path, location.href);
  if (url.origin !== location.origin) {
    throw new Error("it is on another site, and only this site's replays can be opened by a link");
  }
  return readBody(await fetch(url, { mode: "same-origin" }), limit);
}

/**
 * The name or the path of the notes that go with a replay.
 * @param {string} replay
 */
function notesBeside(replay) {
  return `${replay.replace(/\.lhr$/, "")}.notes`;
}

export const imports = {
  /** @param {number} limit */
  replay_choose: (limit) => {
    latest = {};
    const request = latest;
    // With `accept`, an iPhone greys out files of kinds that it doesn't know.
    const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    chooser.addEventListener("cancel", () => {
      request.outcome = { kind: "cancelled" };
    });
    chooser.addEventListener("change", () => {
      const files = Array.from(chooser.files ?? []);
      const file = files.find(({ name }) => !name.endsWith(".notes")) ?? files[0];
      if (file) {
        const notes = files.find(({ name }) => name === notesBeside(file.name));
        settle(request, file.name, limit, file.slice(0, limit + 1).arrayBuffer(), () =>
          notes?.slice(0, limit).arrayBuffer(),
        );
      }
    });
    withGesture(() => chooser.click());
  },
  /** @type {(path: number, limit: number) => void} */
  replay_download: (path, limit) => {
    latest = {};
    const address = textOf(path);
    settle(latest, address, limit, download(address, limit), () => download(notesBeside(address), limit));
  },
  replay_outcome: () => (latest.outcome ? replyJson(latest.outcome) : NO_REPLY),
  replay_bytes: () => reply(latest.bytes),
  replay_notes: () => reply(latest.notes),
};
