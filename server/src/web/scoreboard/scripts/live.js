// What every page of the scoreboard runs.

import { drawCharts } from "./chart.js";
import { explainUnplayableReplays, exportedParts } from "./exported.js";
import { markOwnRows, offerSearch } from "./finder.js";
import { numberPages, offerPages, turnPagesWhenIdle } from "./paging.js";
import { followParts } from "./parts.js";
import { localiseTimes } from "./times.js";

/** Puts back what the scripts add to the server's HTML. */
function decorate() {
  localiseTimes();
  markOwnRows();
  drawCharts();
  numberPages();
}

document.documentElement.classList.toggle("framed", self !== top);
offerSearch(decorate);
offerPages();
if (exportedParts) {
  explainUnplayableReplays();
} else {
  turnPagesWhenIdle();
  followParts(decorate);
}
addEventListener("resize", decorate);
document.addEventListener("chartchange", decorate);
decorate();
