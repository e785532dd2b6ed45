// On a wide screen, a list that is too long for its pane runs on in columns to the right. This shows them a
// paneful at a time, and turns the pages by itself while nobody is using the page.

const TURN_EVERY_MS = 8000;
const IDLE_AFTER_MS = 20000;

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

export function numberPages() {
  for (const pane of document.querySelectorAll(".pane")) {
    const { page, count } = measure(pane);
    pane.querySelector(".pager")?.classList.toggle("needed", count > 1);
    pane.querySelector(".pager span")?.replaceChildren(`${page + 1} of ${count}`);
  }
}

export function turnPages() {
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
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLElement && target.dataset.turn)) return;
    turn(/** @type {Element} */ (target.closest(".pane")), Number(target.dataset.turn));
  });
  document.addEventListener("scroll", numberPages, { capture: true });
}
