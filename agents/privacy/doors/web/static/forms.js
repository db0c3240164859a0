// Every form and link works without this. With it, they answer in place.

import { $, complain, forgive, load, parse, send, show } from "./page.js";

const NOTICE_TIME = 10_000;

async function post(form, button) {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const data = new FormData(form, button);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  const response = await send(action, body);
  if (response.status !== 204) return show(parse(await response.text()));
  const next = new URL(response.headers.get("Location"), location);
  if (next.pathname === location.pathname) show(await load(location.href));
  else location.assign(next);
}

let wanted;
async function swap(url) {
  wanted = url;
  const page = await load(url);
  if (wanted !== url) return;
  history.replaceState(null, "", url);
  show(page);
}

function narrow(form) {
  const filled = [...new FormData(form)].filter(([, value]) => value);
  swap(`${form.getAttribute("action")}?${new URLSearchParams(filled)}`).catch(complain);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (event.defaultPrevented || "plain" in form.dataset) return;
  if (form.method !== "post" && !("live" in form.dataset)) return;
  event.preventDefault();
  if (form.method !== "post") return narrow(form);
  if (form.ariaBusy || (button?.dataset.confirm && !confirm(button.dataset.confirm))) return;
  forgive();
  form.ariaBusy = "true";
  button?.classList.add("working");
  await post(form, button).catch((error) => complain(error, form));
  form.ariaBusy = null;
  button?.classList.remove("working");
});

document.addEventListener("change", ({ target: { form } }) => {
  if (form && "live" in form.dataset && form.reportValidity()) narrow(form);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  swap(link.href).catch(complain);
});

// A picture that the shop would not give leaves its placeholder showing.
document.addEventListener("error", ({ target }) => target.matches?.(".picture img") && target.remove(), true);

let fading;
function fadeNotice() {
  clearTimeout(fading);
  fading = setTimeout(() => {
    if ($("notices").matches(":hover, :has(:focus-visible)")) fadeNotice();
    else $("notices").querySelector(".notice")?.remove();
  }, NOTICE_TIME);
}
document.addEventListener("shown", fadeNotice);
fadeNotice();
