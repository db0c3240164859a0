// The list of hits: feedback from links, the count of ticked rows, "why this", and keys.

import { $, complain, load, send } from "./page.js";

function teach(event) {
  const link = event.target.closest("a[data-verdict]");
  if (!link || event.button > 1) return;
  const { csrf, search, folded_to } = $("hits").elements;
  const body = new URLSearchParams({ csrf: csrf.value, folded_to: folded_to.value, only: link.dataset.hit });
  send(`/searches/${search.value}/${link.dataset.verdict}`, body, { keepalive: true }).catch(complain);
}
document.addEventListener("click", teach);
document.addEventListener("auxclick", teach);

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-why]");
  if (!link) return;
  event.preventDefault();
  const row = link.closest(".hit");
  const opening = link.ariaExpanded !== "true";
  link.ariaExpanded = opening;
  row.querySelector(".why")?.remove();
  if (!opening) return;
  const why = (await load(link.href).catch(complain))?.querySelector(".why");
  if (why && link.ariaExpanded === "true" && !row.querySelector(".why")) row.append(why);
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "hits") return;
  $("count").textContent = `${$("hits").querySelectorAll("[name=hits]:checked").length} selected`;
});

const KEYS = { x: "[name=hits]", r: "[data-remove]", w: "[data-watch]", y: "[data-why]" };
const rows = () => [...document.querySelectorAll("#hits .hit")];
let place = -1;

document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".hit")) place = rows().indexOf(target.closest(".hit"));
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input:not([type=checkbox]), select, textarea")) return;
  const row = target.closest("#hits .hit");
  if (key === "/" && $("query")) $("query").select(), $("query").focus();
  else if (key === "j" || key === "k") {
    // After a removal the focus has left the list, and the next row has moved into its place.
    const step = row ? (key === "j" ? 1 : -1) : 0;
    rows()[Math.max(0, place + step)]?.querySelector("h3 a").focus();
  } else if (row && key in KEYS) row.querySelector(KEYS[key])?.click();
  else return;
  event.preventDefault();
});

// On a wide screen the filters are a column that is always open.
function openFilters() {
  if (matchMedia("(min-width: 52.01rem)").matches) $("filters")?.setAttribute("open", "");
}
openFilters();
document.addEventListener("shown", openFilters);
