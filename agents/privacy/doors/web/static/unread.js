// The number of unread alerts, on their tab.

const EVERY = 30_000;

async function count() {
  const tab = document.querySelector('#tabs [href="/alerts"]');
  if (!tab || document.hidden) return;
  const response = await fetch("/alerts/unread").catch(() => null);
  if (response?.ok) tab.dataset.count = await response.text();
}

count();
setInterval(count, EVERY);
for (const kind of ["shown", "visibilitychange"]) document.addEventListener(kind, count);
