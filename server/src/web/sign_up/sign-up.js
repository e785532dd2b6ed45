// Sends the sign-up form, and shows the places that this browser has been given.
//
// A request is noted with a random token before it is sent, and is sent again until it is answered, even
// after a reload. The server gives the same place for the same token, so a place is never lost or doubled.

/** @typedef {{ name: string, word: string, token: string }} Application */
/** @typedef {{ name: string, code: string | null, url: string | null }} Place */
/** @typedef {{ places: Place[], unanswered: Application | null }} Memory */

const PATIENCE_MS = 15000;
const RETRY_SECONDS = 3;

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function find(selector, within = document) {
  return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement | null} */ (document.getElementById(id));
}

/** The number is the version of what is stored. */
const STORED = `latehome-sign-up-1/${find("main").dataset.event}`;
let isSending = false;

/**
 * A browser may forbid storage. The tab's history then keeps the memory, which still outlasts a reload.
 * @returns {Memory}
 */
function recall() {
  const fallback = history.state?.[STORED] ?? { places: [], unanswered: null };
  try {
    return JSON.parse(localStorage.getItem(STORED) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {Partial<Memory>} change */
function remember(change) {
  const memory = { ...recall(), ...change };
  try {
    localStorage.setItem(STORED, JSON.stringify(memory));
  } catch {
    history.replaceState({ [STORED]: memory }, "");
  }
}

/** @param {Place} place */
function placesBut({ name }) {
  return recall().places.filter((other) => other.name !== name);
}

/** @param {Place} place */
function card(place) {
  const { content } = /** @type {HTMLTemplateElement} */ (find("#place"));
  const card = document.importNode(content, true);
  const [link, copy] = [/** @type {HTMLInputElement} */ (find(".link", card)), find(".copy", card)];
  find(".name", card).textContent = place.name;
  find(".code", card).textContent = place.code;
  find(".by-code", card).hidden = !place.code;
  find(".by-link", card).hidden = !place.url;
  if (place.url) {
    // This browser may reach the server by another address than the one that the server gives out.
    const page = new URL(place.url);
    link.value = new URL(page.pathname.split("/").pop() + page.hash, location.href).href;
    find(".go", card).setAttribute("href", link.value);
  }
  copy.onclick = () => {
    // A page on plain HTTP has no `navigator.clipboard`.
    link.select();
    if (document.execCommand("copy")) copy.textContent = "Copied";
  };
  const forget = find(".forget", card);
  forget.onclick = () => {
    forget.textContent = "You keep your place, but will need the link. Press again to forget";
    forget.onclick = () => {
      remember({ places: placesBut(place) });
      showPlaces();
    };
  };
  return card;
}

/** @param {boolean} isOffered */
function offerForm(isOffered) {
  find("#apply").hidden = !isOffered;
  document.getElementById("another")?.toggleAttribute("hidden", isOffered);
}

function showPlaces() {
  const { places, unanswered } = recall();
  find("#places").replaceChildren(...places.map(card));
  offerForm(places.length === 0 || unanswered !== null);
}

/** @param {string} words */
function say(words, isWaiting = false) {
  find("#problem").textContent = words;
  find("#problem").classList.toggle("waiting", isWaiting);
  if (words) find("#problem").scrollIntoView({ block: "nearest" });
}

/**
 * Sends `application` until the server gives a place or refuses one.
 * @param {Application} application
 * @returns {Promise<Place | { error: string }>}
 */
async function answerTo(application) {
  for (;;) {
    // Safari 15, which runs the game, has no `AbortSignal.timeout`.
    const patience = new AbortController();
    setTimeout(() => patience.abort(), PATIENCE_MS);
    const response = await fetch("api/sign-up", {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(application),
      signal: patience.signal,
    }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    if (response && response.status !== 429 && response.status < 500 && (answer || !response.ok)) {
      return answer ?? { error: response.status === 413 ? "That is far too long." : "Sign-up has closed." };
    }
    say(`${answer?.error ?? "The server isn't answering."} Keep this page open: it tries again by itself.`, true);
    // A crowd that is told the same wait mustn't all come back together.
    const seconds = (Number(response?.headers.get("retry-after")) || RETRY_SECONDS) + Math.random() * RETRY_SECONDS;
    await new Promise((wake) => setTimeout(wake, 1000 * seconds));
  }
}

/** @param {Application} application */
async function send(application) {
  const [name, submit] = [field("name"), field("submit")];
  isSending = true;
  submit?.toggleAttribute("disabled", true);
  if (name) name.value = application.name;
  remember({ unanswered: application });
  const answer = await answerTo(application);
  if ("error" in answer) {
    remember({ unanswered: null });
    say(answer.error);
  } else {
    remember({ unanswered: null, places: [answer, ...placesBut(answer)] });
    if (name) name.value = "";
    say("");
    showPlaces();
    scrollTo(0, 0);
  }
  submit?.toggleAttribute("disabled", false);
  isSending = false;
}

document.getElementById("form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  if (isSending) return;
  const token = crypto.getRandomValues(new Uint32Array(5)).join("-");
  send({ name: field("name")?.value ?? "", word: field("word")?.value ?? "", token });
});
document.getElementById("another")?.addEventListener("click", () => {
  offerForm(true);
  field("name")?.focus();
});
addEventListener("storage", showPlaces);

// The game passes on the name that it was given.
field("name")?.setAttribute("value", new URLSearchParams(location.hash.slice(1)).get("name") ?? "");
showPlaces();
const { unanswered } = recall();
if (unanswered) send(unanswered);
