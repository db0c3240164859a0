// Fetching a page, and showing it in place of this one without losing scroll position or focus.

export const $ = (id) => document.getElementById(id);
export const parse = (html) => new DOMParser().parseFromString(html, "text/html");
export const UNREACHABLE = "Shopfolk did not answer. Is it still running?";

export class Refusal extends Error {}

export async function send(url, body, options) {
  const headers = { "X-Shopfolk": "1" };
  const response = await fetch(url, { method: body ? "POST" : "GET", body, headers, ...options });
  if (response.status === 401) location.assign("/login");
  if (response.ok) return response;
  const problem = parse(await response.text()).getElementById("problem");
  throw new Refusal(problem?.textContent ?? UNREACHABLE);
}

export const load = async (url, body) => parse(await (await send(url, body)).text());

export function show(page) {
  const focused = document.activeElement?.id;
  const open = [...document.querySelectorAll("details[data-keep][open]")].map((one) => one.id);
  for (const id of ["tabs", "main", "notices"]) {
    $(id).replaceChildren(...page.getElementById(id).childNodes);
  }
  for (const id of open) $(id)?.setAttribute("open", "");
  const next = [focused, "undo", "main"].map((id) => id && $(id));
  next.find((element) => element?.offsetParent)?.focus({ preventScroll: true });
  document.dispatchEvent(new Event("shown"));
}

// Beside what was typed, if anything was, and otherwise where notices go.
export function complain(error, form) {
  const message = document.createElement("p");
  message.className = "error complaint";
  message.role = "alert";
  message.textContent = error instanceof Refusal ? error.message : UNREACHABLE;
  if (form?.querySelector("input:not([type=hidden], [type=checkbox]), textarea")) {
    form.append(message);
    message.scrollIntoView({ block: "nearest" });
  } else $("notices").replaceChildren(message);
}

export function forgive() {
  for (const old of document.querySelectorAll(".complaint")) old.remove();
}
