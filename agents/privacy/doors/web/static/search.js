// Shows each shop's first hits as it answers. Rows are only ever added at the end, and the ranked
// list takes their place only while nobody is pointing at them.

import { $, Refusal, complain, forgive, parse, send } from "./page.js";

let running;

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", read; !(read = await reader.read()).done; ) {
    const whole = (rest + read.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

function begin() {
  const view = $("arriving").content.firstElementChild.cloneNode(true);
  const list = view.querySelector("ol");
  for (const kind of ["pointermove", "pointerdown", "focusin"]) {
    list.addEventListener(kind, () => (view.dataset.inUse = ""));
  }
  list.addEventListener("mouseleave", () => {
    if (list.matches(":focus-within")) return;
    delete view.dataset.inUse;
    view.querySelector(".ready:not([hidden]) a")?.click();
  });
  return view;
}

function add(view, html) {
  const [state, ...hits] = parse(html).body.children;
  const states = view.querySelector("ul");
  const old = [...states.children].find((one) => one.dataset.shop === state.dataset.shop);
  if (old) old.replaceWith(state);
  else states.append(state);
  view.querySelector("ol").append(...hits);
  if (!view.isConnected) $("found").replaceWith(view);
}

function finish(view, path) {
  if (!("inUse" in view.dataset)) return location.assign(path);
  view.querySelector("[role=status]").textContent = "Every shop has answered.";
  view.querySelector(".ready a").href = path;
  view.querySelector(".ready").hidden = false;
}

async function search(form, signal) {
  const view = begin();
  const response = await send("/searches/live", new URLSearchParams(new FormData(form)), { signal });
  for await (const { html, path, problem } of lines(response)) {
    if (problem) throw new Refusal(problem);
    if (path) return finish(view, path);
    add(view, html);
  }
  throw new Error("the answer broke off");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "search") return;
  event.preventDefault();
  forgive();
  running?.abort();
  const { signal } = (running = new AbortController());
  form.querySelector("button").classList.add("working");
  await search(form, signal).catch((error) => signal.aborted || complain(error, form));
  if (!signal.aborted) form.querySelector("button").classList.remove("working");
});
