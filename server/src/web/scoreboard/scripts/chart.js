// Draws a page's chart: the course, and on it either the ships in flight or the paths that were flown.
//
// A course is up to thirty times as long as it is high, so it is cut into strips that lie one under another.
// Each strip is a window on its own copy of the whole sheet.

/** The most of the screen's height that a chart takes. */
const SHARE_OF_SCREEN = { upright: 0.26, wide: 0.27, squat: 0.45 };
/** A course that is less than this many times as long as it is high is squat, as an arena is. */
const LEAST_LONG = 2.5;
const MOST_STRIPS = 5;
const LEAST_STRIP_PX = 40;

/** @typedef {{ course: HTMLImageElement, layout: string, markers: Map<string, HTMLElement>[] }} Drawn */
/** @type {WeakMap<Element, Drawn>} */
const charts = new WeakMap();
/** The pilot whose path was asked for. Until one is, it is the reader's own. @type {string | undefined} */
let chosenName;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function append(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

/** @param {string} selector */
function rows(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

function announceChange() {
  document.dispatchEvent(new Event("chartchange"));
}

/**
 * Cuts the chart into as many strips as there is room for, unless it is cut so already.
 * @param {HTMLElement} chart
 * @param {Drawn} drawn
 */
function layOut(chart, drawn) {
  const aspect = drawn.course.naturalWidth / drawn.course.naturalHeight;
  const screen = document.documentElement;
  const shape = screen.clientWidth > screen.clientHeight ? "wide" : "upright";
  const room = screen.clientHeight * SHARE_OF_SCREEN[shape === "wide" && aspect < LEAST_LONG ? "squat" : shape];
  const count = Math.min(MOST_STRIPS, Math.max(1, Math.round(Math.sqrt((room * aspect) / chart.clientWidth) - 0.25)));
  const height = Math.max(LEAST_STRIP_PX, Math.min(room / count, (chart.clientWidth * count) / aspect));
  const width = Math.min(chart.clientWidth, (height * aspect) / count);
  const layout = [count, width, height].join();
  if (layout === drawn.layout) return;
  Object.assign(drawn, { layout, markers: Array.from({ length: count }, () => new Map()) });
  chart.replaceChildren();
  for (let index = 0; index < count; index++) {
    const strip = append(chart, "div", { className: "strip" });
    Object.assign(strip.style, { width: `${width}px`, height: `${height}px` });
    const sheet = append(strip, "div", { className: "sheet" });
    Object.assign(sheet.style, { width: `${100 * count}%`, left: `${-100 * index}%` });
    append(sheet, "img", { src: drawn.course.src, alt: index === 0 ? "The course" : "" });
    if (chart.dataset.paths) append(sheet, "img", { src: chart.dataset.paths, className: "paths", alt: "" });
  }
  if (chart.dataset.paths) append(chart, "figcaption", {});
}

/**
 * Gives each ship of the running order a marker. A leader's has a name, and so has the reader's own.
 * @param {HTMLElement} chart
 * @param {Drawn} drawn
 */
function placeShips(chart, drawn) {
  const ships = rows(".ship[data-at]");
  chart.querySelectorAll(".sheet").forEach((sheet, strip) => {
    const [before, markers] = [drawn.markers[strip], new Map()];
    for (const row of ships) {
      const name = row.dataset.name ?? "";
      const [x, y] = (row.dataset.at ?? "").split(" ").map(Number);
      const across = x * drawn.markers.length - strip;
      if (Math.abs(across - 0.5) > 0.75) continue;
      const marker = before.get(name) ?? append(sheet, "div", { className: "marker" });
      const [own, wrecked] = ["own", "wrecked"].map((kind) => row.classList.contains(kind));
      const named = (own || row.matches(".leader")) && across >= 0 && across <= 1;
      const [Sun, Moon] = [".Sun", ".Moon"].map((team) => Boolean(row.querySelector(team)));
      const looks = { own, wrecked, named, Sun, Moon, high: y < 0.3, low: y > 0.7, late: across > 0.6 };
      for (const [kind, isSo] of Object.entries(looks)) marker.classList.toggle(kind, isSo);
      const color = row.querySelector(".key circle")?.getAttribute("fill");
      Object.assign(marker.style, { left: `${100 * x}%`, top: `${100 * y}%`, color });
      marker.replaceChildren();
      if (named) append(marker, "bdi", { textContent: name });
      markers.set(name, marker);
    }
    for (const [name, marker] of before) {
      if (!markers.has(name)) marker.remove();
    }
    drawn.markers[strip] = markers;
  });
}

/** @param {HTMLElement} chart */
function showChosenPath(chart) {
  const results = rows("[data-path]");
  const chosen = results.find((row) =>
    chosenName === undefined ? row.matches(".own") : row.dataset.name === chosenName,
  );
  for (const row of results) row.setAttribute("aria-pressed", String(row === chosen));
  chart.classList.toggle("chosen", Boolean(chosen));
  const caption = chosen
    ? `In white: ${chosen.dataset.name}. Rings are wrecks.`
    : "Choose a pilot below to see their path.";
  chart.querySelector("figcaption")?.replaceChildren(caption);
  const src = chosen?.dataset.path;
  for (const sheet of chart.querySelectorAll(".sheet")) {
    const shown = sheet.querySelector(".path");
    if (shown?.getAttribute("src") === src) continue;
    shown?.remove();
    if (src) append(sheet, "img", { src, className: "path", alt: "" });
  }
}

export function drawCharts() {
  for (const chart of rows(".chart")) {
    const drawn = charts.get(chart);
    if (!drawn) {
      const course = Object.assign(new Image(), { src: chart.dataset.course, onload: announceChange });
      course.onerror = () => charts.delete(chart);
      charts.set(chart, { course, layout: "", markers: [] });
    } else if (drawn.course.naturalWidth) {
      layOut(chart, drawn);
      if (chart.dataset.paths) showChosenPath(chart);
      else placeShips(chart, drawn);
    }
  }
}

document.addEventListener("click", ({ target }) => {
  const row = target instanceof Element && target.closest("[data-path]");
  if (!(row instanceof HTMLElement)) return;
  chosenName = row.getAttribute("aria-pressed") === "true" ? "" : row.dataset.name;
  announceChange();
  document.querySelector(".chart")?.scrollIntoView({ block: "nearest" });
});
