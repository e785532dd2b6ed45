// On a wide screen, a list that is too long for its pane runs on in columns to the right. This shows them a
// paneful at a time, and turns the pages by itself while nobody is using the page.

const TURN_EVERY_MS = 8000;
const IDLE_AFTER_MS = 20000;
/** The sizes at which a list may be shown, as shares of its full size. */
const SCALES = [1, 0.92, 0.84, 0.76, 0.68];

/** The pane's size and the number of its rows, when each list was last fitted. @type {WeakMap<Element, string>} */
const fitted = new WeakMap();

/** @param {Element} pane */
function measure(pane) {
  const list = /** @type {HTMLElement} */ (pane.querySelector(".pages"));
  const gap = Number.parseFloat(getComputedStyle(list).columnGap) || 0;
  const step = list.getBoundingClientRect().width + gap;
  // The last page may be a part of one. The small margin allows for rounding.
  const pagesTo = (/** @type {number} */ px) => Math.max(0, Math.ceil((px - 4) / step));
  return { list, step, page: pagesTo(list.scrollLeft), count: pagesTo(list.scrollWidth - list.clientWidth) + 1 };
}

/**
 * @param {Element} pane
 * @param {number} by how many pages on. After the last comes the first.
 */
function turn(pane, by) {
  const { list, step, page, count } = measure(pane);
  list.scrollLeft = step * ((page + by + count) % count);
  numberPages();
}

/**
 * Shrinks a list as far as saves a page, so that the last page never has just a row or two.
 * @param {Element} pane
 */
function fit(pane) {
  const { list } = measure(pane);
  const layout = [list.clientWidth, list.clientHeight, list.querySelectorAll(".row, tr, .detail, small").length].join();
  if (fitted.get(list) === layout && list.style.length > 0) return;
  fitted.set(list, layout);
  const scrolled = list.scrollLeft;
  const pagesAt = (/** @type {number} */ scale) => {
    list.style.setProperty("--fit", String(scale));
    return measure(pane).count;
  };
  if (pagesAt(1) === 1) return;
  const counts = SCALES.map(pagesAt);
  // A list of many pages keeps its full size unless its last page can be saved cheaply.
  const wanted = Math.max(Math.min(...counts), counts[0] - 1);
  pagesAt(SCALES[counts.findIndex((count) => count <= wanted)]);
  list.scrollLeft = scrolled;
}

export function numberPages() {
  for (const pane of document.querySelectorAll(".pane")) {
    fit(pane);
    const { page, count } = measure(pane);
    pane.querySelector(".pager")?.classList.toggle("needed", count > 1);
    pane.querySelector(".pager span")?.replaceChildren(`${page + 1} of ${count}`);
  }
}

export function turnPagesWhenIdle() {
  let lastUsed = Number.NEGATIVE_INFINITY;
  for (const kind of ["pointermove", "pointerdown", "keydown", "wheel"]) {
    addEventListener(
      kind,
      () => {
        lastUsed = performance.now();
      },
      { passive: true },
    );
  }
  setInterval(() => {
    if (performance.now() - lastUsed < IDLE_AFTER_MS) return;
    for (const pane of document.querySelectorAll(".pane")) turn(pane, 1);
  }, TURN_EVERY_MS);
}

export function offerPages() {
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement && target.dataset.turn)) return;
    turn(/** @type {Element} */ (target.closest(".pane")), Number(target.dataset.turn));
  });
  document.addEventListener("scroll", numberPages, { capture: true });
}
