// The search box. Whoever picks their name gets a card on every page, and their rows are marked.

import { refresh } from "./parts.js";

const STORED = "latehome-scoreboard-name";
const MOST_MATCHES = 6;
/** To this, "emile" is the same as "Émile". */
const LOOSELY = new Intl.Collator("en", { sensitivity: "base" });

const box = /** @type {HTMLInputElement} */ (document.getElementById("find"));
const matches = /** @type {HTMLElement} */ (document.getElementById("matches"));
const card = /** @type {HTMLElement} */ (document.getElementById("own"));

/** @type {string | null} */
let ownName = null;

/**
 * A browser may forbid storage. The name then lasts as long as the page does.
 * @param {(storage: Storage) => string | null | void} use
 */
function withStorage(use) {
  try {
    return use(localStorage) ?? null;
  } catch {
    return null;
  }
}

/**
 * Where `typed` first comes in `name`, or -1.
 * @param {string} name
 * @param {string} typed
 */
function indexIn(name, typed) {
  for (let start = 0; start + typed.length <= name.length; start++) {
    if (LOOSELY.compare(name.slice(start, start + typed.length), typed) === 0) return start;
  }
  return -1;
}

/** Shows the names that have what was typed. Those that begin with it are the first to get a place. */
function filterMatches() {
  const typed = box.value.trim().normalize();
  matches.hidden = !typed || !matches.firstChild;
  if (matches.hidden) return;
  const rows = [...matches.querySelectorAll("button")].map((row) => ({
    row,
    at: indexIn(row.dataset.name ?? "", typed),
  }));
  const best = rows
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at)
    .slice(0, MOST_MATCHES);
  for (const each of rows) each.row.hidden = !best.includes(each);
  document.getElementById("unmatched")?.toggleAttribute("hidden", best.length > 0);
}

export function markOwnRows() {
  // The card has the present name of a bot that has been renamed.
  const onCard = ownName && card.querySelector("h3")?.dataset.name;
  /** @type {NodeListOf<HTMLElement>} */
  const rows = document.querySelectorAll("main [data-name]");
  for (const row of rows) row.classList.toggle("own", row.dataset.name === onCard);
  filterMatches();
}

/** @param {() => void} changed is called after each change to the page. */
export function offerSearch(changed) {
  /** @param {string | null} name */
  async function choose(name) {
    ownName = name;
    withStorage((storage) => (name ? storage.setItem(STORED, name) : storage.removeItem(STORED)));
    box.value = matches.dataset.part = "";
    card.dataset.part = name ? `entrant-${name}` : "";
    await refresh(card);
    // One site may have many exported events, and the name may have been picked in another.
    card.hidden = !ownName || !card.firstChild;
    changed();
  }

  box.addEventListener("input", async () => {
    const wasFollowed = matches.dataset.part;
    matches.dataset.part = box.value ? "names" : "";
    if (!wasFollowed) await refresh(matches);
    filterMatches();
  });
  box.addEventListener("keydown", ({ key }) => {
    const first = matches.querySelector("button:not([hidden])");
    if (key === "Enter" && !matches.hidden && first instanceof HTMLElement) first.click();
  });
  document.addEventListener("click", async ({ target }) => {
    const pressed = target instanceof Element && target.closest(".entrant, #forget");
    if (!(pressed instanceof HTMLElement)) return;
    await choose(pressed.dataset.name ?? null);
    if (ownName) scrollTo(0, 0);
    else box.focus();
  });
  // The game says whose scoreboard it is opening.
  choose(new URLSearchParams(location.hash.slice(1)).get("name") || withStorage((storage) => storage.getItem(STORED)));
}
