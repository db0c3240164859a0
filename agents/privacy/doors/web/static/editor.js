// Previews a module after each pause in typing, and leaves the text being edited alone.

import { $, complain, forgive, load } from "./page.js";

const PAUSE = 900; // each preview is a request to the shop
let timer, running, stale;

async function preview() {
  clearTimeout(timer);
  if (running) return void (stale = true);
  running = true;
  stale = false;
  forgive();
  $("try").classList.add("working");
  try {
    const body = new URLSearchParams(new FormData($("editor")));
    const page = await load($("try").getAttribute("formaction"), body);
    $("preview").replaceChildren(...page.getElementById("preview").childNodes);
  } catch (error) {
    complain(error, $("editor"));
  }
  $("try").classList.remove("working");
  running = false;
  if (stale) preview();
}

document.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE);
});

document.addEventListener("click", (event) => {
  if (event.target.id !== "try") return;
  event.preventDefault();
  preview();
});
