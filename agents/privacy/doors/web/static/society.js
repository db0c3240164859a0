// Keeps the society's page fresh, and asks nothing while it is hidden or paused.

const POLL_MS = 1000;
const { dataset: files } = document.querySelector("script[data-map]");
const { SocietyMap } = await import(files.map);
const byId = (id) => document.getElementById(id);
const map = new SocietyMap(byId("map"), files.icons, (name) => go(withAgent(name)));
const shown = {};
let after, timer, asking, searching;
let paused = false;

function withAgent(name) {
  const url = new URL(location);
  url.hash = "";
  if (url.searchParams.get("agent") === name) url.searchParams.delete("agent");
  else url.searchParams.set("agent", name);
  return url;
}

function complain(text) {
  Object.assign(byId("trouble"), { hidden: !text, textContent: text });
}

function fill(panel, html) {
  const focused = panel.contains(document.activeElement) && document.activeElement.id;
  shown[panel.id] = panel.innerHTML = html;
  for (const time of panel.querySelectorAll("time")) {
    time.textContent = new Date(time.dateTime).toLocaleTimeString();
  }
  if (focused) (byId(focused) ?? panel.querySelector("a"))?.focus({ preventScroll: true });
}

async function refresh(wanted = false) {
  clearTimeout(timer);
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const query = new URLSearchParams(location.search);
  if (after !== undefined) query.set("after", after);
  if (byId("trace").clientWidth < 760) query.set("shops", 1);
  try {
    const response = await fetch(`/society/live?${query}`, { signal });
    if (response.status === 401) return location.assign("/login?next=/society");
    const view = await response.json();
    after = view.map.next;
    map.show(view.map, query.get("agent"));
    for (const [id, html] of Object.entries(view.panels)) {
      // A link must not move just as it is about to be clicked.
      const held = !wanted && matchMedia("(hover: hover)").matches && byId(id).querySelector("a:hover");
      if (html !== shown[id] && !held) fill(byId(id), html);
    }
    if (document.body.classList.contains("stale")) complain("");
    document.body.classList.remove("stale");
  } catch {
    if (signal.aborted) return;
    document.body.classList.add("stale");
    complain("Shopfolk is not answering. This is how the society last looked.");
  }
  if (!paused && !document.hidden) timer = setTimeout(refresh, searching ? POLL_MS / 4 : POLL_MS);
}

async function go(url) {
  history.pushState(null, "", url);
  await refresh(true);
  const target = url.hash ? byId("trace") : byId("agent-title");
  target?.scrollIntoView({ block: url.hash ? "start" : "nearest" });
  if (url.hash) target.focus({ preventScroll: true });
}

byId("main").addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='/society']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(new URL(link.href));
});

byId("try").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (searching) return;
  const { target: form } = event;
  const url = new URL(location);
  url.searchParams.delete("trace");
  history.replaceState(null, "", url);
  const body = new URLSearchParams(new FormData(form));
  complain("");
  searching = fetch(form.action, { method: "POST", body, headers: { "X-Shopfolk": "1" } });
  form.querySelector("button").classList.add("working");
  refresh(true);
  const response = await searching.catch(() => null);
  searching = null;
  form.querySelector("button").classList.remove("working");
  if (response && !response.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    complain(page.getElementById("problem")?.textContent ?? response.statusText);
  }
  refresh(true);
});

byId("pause").hidden = false;
byId("pause").addEventListener("click", ({ target }) => {
  paused = !paused;
  target.textContent = paused ? "Resume" : "Pause";
  after = undefined;
  refresh();
});
document.addEventListener("visibilitychange", () => {
  after = undefined; // or all that was missed would be played at once
  if (!document.hidden && !paused) refresh();
});
addEventListener("popstate", () => refresh(true));
refresh();
