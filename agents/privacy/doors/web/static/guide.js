// Suggestions and the autopilot, fetched after the page is shown. Without them it works as before.

import { $, load, parse, send, show } from "./page.js";

let timer;
let latest = 0;

function disarm() {
  const counting = timer;
  clearTimeout(timer);
  timer = undefined;
  if (counting) $("guide").hidden = true;
  return counting;
}

async function fetchBar() {
  disarm();
  $("guide")?.remove();
  const mine = ++latest;
  const search = $("hits")?.elements.search.value;
  if (!search && !$("dialogue")) return;
  const response = await send(search ? `/guide?search=${search}` : "/guide");
  const bar = parse(await response.text()).getElementById("guide");
  if (!bar || mine !== latest) return;
  const { seconds } = bar.dataset;
  document.body.append(bar);
  bar.querySelector("a.primary")?.focus();
  if (seconds === undefined) return;
  bar.style.setProperty("--seconds", `${seconds}s`);
  // A countdown that nobody can see presses nothing.
  timer = setTimeout(() => disarm() && !document.hidden && steer("act"), seconds * 1000);
}
const refresh = () => fetchBar().catch(() => {});

async function steer(verb) {
  await send(`/guide/${verb}`, new URLSearchParams(new FormData($("guide")))).catch(() => {});
  if ($("dialogue") && verb !== "cancel") show(await load(location.href));
  else refresh();
}

// A choice stops the countdown by itself, and teaches more than a bare cancellation.
document.addEventListener("click", ({ target }) => {
  const counting = disarm();
  const digit = target.closest("#guide [data-digit]")?.dataset.digit;
  if (target.closest("#guide [data-undo]")) steer("undo");
  else if (digit) $("dialogue").querySelector(`[data-key="${digit}"]`)?.click();
  else if (target.closest("[data-verdict]")) $("guide")?.setAttribute("hidden", "");
  else if (counting && !target.closest("#dialogue button")) steer("cancel");
});

document.addEventListener("keydown", ({ key, target }) => {
  const counting = disarm();
  const typing = target.matches("input, textarea") && target.value;
  if (key === "Backspace" && !typing && $("guide")?.querySelector("[data-undo]")) steer("undo");
  else if (counting && !($("dialogue") && /^\d$/.test(key))) steer("cancel");
});

document.addEventListener("shown", refresh);
refresh();
