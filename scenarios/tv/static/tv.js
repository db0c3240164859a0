// Sends keys in order and shows the picture at once. Suggestions follow when they are ready.

const KEYS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R", Enter: "Q", Backspace: "B" };
const GLYPHS = { U: "↑", D: "↓", L: "←", R: "→", Q: "↵", B: "⌫" };
const byId = (id) => document.getElementById(id);
const button = (key) => document.querySelector(`.remote [data-key="${CSS.escape(key)}"]`);
const make = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });
let queue = Promise.resolve();
let latest = 0;
let timer;

function send(event, key = "") {
  clearTimeout(timer);
  document.querySelector(".counting")?.classList.remove("counting");
  const mine = ++latest;
  queue = queue.then(async () => {
    const response = await fetch(event, { method: "POST", body: new URLSearchParams({ key }) });
    if (!response.ok) throw new Error(response.statusText);
    byId("screen").innerHTML = await response.text();
    if (mine === latest) advise(mine);
  }).catch(() => { byId("status").textContent = "No signal. Is the demo still running?"; });
}

async function advise(mine) {
  const advice = await (await fetch("advice")).json();
  if (mine !== latest) return;
  const [first] = advice.suggestions;
  byId("autopilot").checked = advice.autopilot;
  byId("suggestions").replaceChildren(...advice.suggestions.map(chip));
  document.querySelector(".likely")?.classList.remove("likely");
  if (first) button(first.key).classList.add("likely");
  let status = first ? "You may want" : "Nothing to suggest yet. Press some keys.";
  if (advice.can_undo) status = "The autopilot brought you here. Back undoes it.";
  if (advice.countdown !== null) {
    status = `Pressing ${first.label} for you. Any key stops it.`;
    byId("suggestions").firstChild.classList.add("counting");
    byId("suggestions").style.setProperty("--seconds", `${advice.countdown}s`);
    // A countdown that nobody can see presses nothing.
    timer = setTimeout(() => document.hidden || press(first.key, "act"), advice.countdown * 1000);
  }
  byId("status").textContent = status;
}

function chip({ key, label, confidence }) {
  const share = `${Math.round(confidence * 100)}%`;
  const element = make("button");
  element.append(make("kbd", GLYPHS[key] ?? key), make("span", label), make("small", share));
  element.dataset.key = key;
  element.style.setProperty("--share", share);
  return element;
}

function press(key, event = "press") {
  button(key).classList.add("down");
  setTimeout(() => button(key).classList.remove("down"), 130);
  send(event, key);
}

document.addEventListener("click", ({ target, detail }) => {
  const pressed = target.closest("button");
  if (detail) pressed?.blur(); // or Enter would press it again, and not OK
  if (pressed?.dataset.key) press(pressed.dataset.key);
  else if (pressed) send("begin");
});
byId("autopilot").addEventListener("change", ({ target }) => send("autopilot", target.checked ? "on" : "off"));
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.target.closest("button")) return;
  const key = KEYS[event.key] ?? event.key.toUpperCase();
  if (button(key)) press(key);
  else if (key === "P") send("begin");
  else if (key === "A") byId("autopilot").click();
  else return void (document.querySelector(".counting") && send("cancel"));
  event.preventDefault();
});
send("begin");
