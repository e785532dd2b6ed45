// What differs in a site that `tournament export --html` wrote, which has no server of ours behind it.

/**
 * The HTML of the parts that the search box asks for, by their names. A live scoreboard has none of this.
 * @type {Record<string, string> | undefined}
 */
export const exportedParts = Reflect.get(globalThis, "exportedParts");

/** A page that was opened as a file may not load the replay player, so its links to that say so. */
export function explainUnplayableReplays() {
  if (location.protocol !== "file:") return;
  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest("a[href*='?replay=']"))) return;
    event.preventDefault();
    document.getElementById("unserved")?.removeAttribute("hidden");
  });
}
