// Every form works without this. With it, a form answers in place: the page keeps its scroll
// position and focus, and a refusal appears beside what was typed.

const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const send = (url, options) => fetch(url, { ...options, headers: { "X-Shopfolk": "1" } });

function show(page) {
  const focused = document.activeElement?.id;
  const open = [...document.querySelectorAll("details[data-keep][open]")].map((one) => one.id);
  for (const id of ["tabs", "main", "notices"]) {
    document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  const next = [focused, "undo", "main"].map((id) => id && document.getElementById(id));
  next.find((element) => element?.checkVisibility())?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("shown"));
}

function complain(form, text) {
  const message = Object.assign(document.createElement("p"), { textContent: text, role: "alert" });
  message.className = "error complaint";
  if (form.querySelector("input:not([type=hidden]), textarea")) form.append(message);
  else document.getElementById("notices").replaceChildren(message);
  message.scrollIntoView({ block: "nearest" });
}

async function submit(form, button) {
  const action = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const data = new FormData(form, button);
  const body = form.enctype === "multipart/form-data" ? data : new URLSearchParams(data);
  let response = await send(action, { method: "POST", body });
  if (response.status === 401) return location.assign("/login");
  if (response.status === 204) {
    const next = new URL(response.headers.get("Location"), location);
    if (next.pathname !== location.pathname) return location.assign(next);
    response = await send(location.href);
  }
  const page = parse(await response.text());
  if (response.ok) show(page);
  else complain(form, page.getElementById("problem")?.textContent ?? response.statusText);
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (form.method !== "post" || "plain" in form.dataset) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const question = button?.dataset.confirm;
  if (question && !confirm(question)) return;
  for (const old of document.querySelectorAll(".complaint")) old.remove();
  form.ariaBusy = "true";
  button?.classList.add("working");
  try {
    await submit(form, button);
  } catch {
    complain(form, "Shopfolk did not answer. Is it still running?");
  } finally {
    form.ariaBusy = null;
    button?.classList.remove("working");
  }
});
