// What every page of the scoreboard runs.

import { drawCharts } from "./chart.js";
import { markOwnRows, offerSearch } from "./finder.js";
import { numberPages, turnPages } from "./paging.js";
import { followParts } from "./parts.js";

/** Puts back what the scripts add to the server's HTML. */
function decorate() {
  markOwnRows();
  drawCharts();
  numberPages();
}

document.documentElement.classList.toggle("framed", self !== top);
offerSearch(decorate);
turnPages();
followParts(decorate);
addEventListener("resize", decorate);
document.addEventListener("chartchange", decorate);
decorate();
