// The key, and requests that carry it.

/** Several events may share a site, each under its own path. */
const STORED_AS = `latehome organiser ${location.pathname}`;
const PATIENCE_MS = 8000;
/** The statuses with which a proxy says that the server didn't answer. */
const UNANSWERED = [502, 503, 504];

/** @param {(storage: Storage) => string | null | void} use is skipped if the browser forbids storage. */
function withStorage(use) {
  try {
    return use(localStorage) ?? null;
  } catch {
    return null;
  }
}

let key = withStorage((storage) => storage.getItem(STORED_AS));

/**
 * Takes the key out of the page's address, if it has one, so that it is in no history or screenshot. A key is
 * remembered only once it has worked, so a bad link can't put a good one out.
 */
export function takeKeyFromAddress() {
  const offered = /^#key=(\w+)/.exec(location.hash)?.[1];
  if (!offered) return;
  key = offered;
  history.replaceState(null, "", "#home");
}

export function forgetKey() {
  key = null;
  withStorage((storage) => storage.removeItem(STORED_AS));
}

/**
 * The server's answer, or null if none came. The server has already escaped its HTML.
 * @param {string} path
 * @param {{ method?: string, body?: string, headers?: Record<string, string> }} request
 * @returns {Promise<{ ok: boolean, content: DocumentFragment } | null>}
 */
export async function ask(path, request = {}) {
  // Safari 15, which runs the game, has no `AbortSignal.timeout`.
  const patience = new AbortController();
  setTimeout(() => patience.abort(), PATIENCE_MS);
  const sent = key;
  const headers = { ...request.headers, ...(sent && { Authorization: `Bearer ${sent}` }) };
  try {
    const response = await fetch(path, { ...request, headers, signal: patience.signal });
    if (UNANSWERED.includes(response.status)) return null;
    if (response.ok && sent && sent === key) withStorage((storage) => storage.setItem(STORED_AS, sent));
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    return { ok: response.ok, content: template.content };
  } catch {
    return null;
  }
}
