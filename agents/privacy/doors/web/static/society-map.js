// Draws the agents, the paths between them, and each message as a spark, in slow motion.

const FLIGHT_MS = 520;
const LONGEST_REPLAY_MS = 3200;
const MAX_SPARKS = 600;
const FEW_SHOPS = 12;
const ICONS = { privacy: "person", learning: "spark", directory: "society", monitor: "watch", vendor: "shop", catalogue: "tag", navigation: "home" };
const CAPTIONS = {
  privacy: "knows who you are", learning: "searches, ranks", directory: "lists the shops", monitor: "keeps watch",
  catalogue: "asks questions", navigation: "guesses keys",
};
// Left to right, with each one's height. Those that deal with shops stand nearest to the market.
const SEATS = { catalogue: 108, learning: 176, directory: 160, monitor: 176, navigation: 108 };
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

function draw(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

const inMarket = (name) => name.startsWith("vendor");
const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);
const initials = (title) =>
  (title.match(/\p{N}+|\p{L}+/gu) ?? []).slice(0, 2).map((word) => (/\d/.test(word) ? word : word[0])).join("").slice(0, 3);

// The door on top, the agents that think below it, and the shops in a market at the foot.
function layout(agents, width) {
  const places = new Map([["privacy", { x: width / 2, y: 42, r: 28 }]]);
  const middle = agents.filter(({ name }) => name !== "privacy" && !inMarket(name)).map(({ name }) => name);
  middle.sort((a, b) => Object.keys(SEATS).indexOf(a) - Object.keys(SEATS).indexOf(b));
  middle.forEach((name, n) => {
    const room = width / middle.length;
    places.set(name, { x: (n + 0.5) * room, y: SEATS[name] ?? 140, r: Math.min(25, room * 0.32), room });
  });
  const shops = agents.filter(({ name }) => inMarket(name));
  const few = shops.length <= FEW_SHOPS;
  const rows = Math.ceil(shops.length / Math.max(Math.floor((width - 16) / (few ? 90 : 38)), 1));
  const columns = Math.ceil(shops.length / rows);
  const [top, pitch, room] = [300, few ? 88 : 38, (width - 16) / columns];
  shops.forEach(({ name }, n) => {
    const row = Math.floor(n / columns);
    const spare = few ? columns - Math.min(columns, shops.length - row * columns) : 0;
    const x = 8 + ((n % columns) + 0.5 + spare / 2) * room;
    places.set(name, { x, y: top + (few ? 56 : 50) + row * pitch, r: few ? 20 : 15.5, room, crowded: !few });
  });
  return { places, top, few, shops: shops.length - 1, height: top + (few ? 34 : 42) + rows * pitch };
}

// The same curve both ways, so that an answer returns along its question's path.
function route(a, b) {
  const bend = (a.y + b.y) / 2;
  return `M${a.x} ${a.y}C${a.x} ${bend} ${b.x} ${bend} ${b.x} ${b.y}`;
}

export class SocietyMap {
  constructor(svg, icons, choose) {
    Object.assign(this, { svg, icons, nodes: new Map(), free: 0 });
    svg.addEventListener("click", ({ target }) => {
      const node = target.closest(".node");
      if (node) choose(node.dataset.name);
    });
    svg.addEventListener("keydown", (event) => this.#key(event, choose));
    svg.addEventListener("focusin", ({ target }) => {
      for (const node of this.nodes.values()) node.tabIndex = node === target ? 0 : -1;
    });
    new ResizeObserver(() => this.view && this.show({ ...this.view, messages: [] }, this.chosen)).observe(svg);
  }

  show(view, chosen) {
    Object.assign(this, { view, chosen });
    const shape = JSON.stringify([this.svg.clientWidth, view.agents.map(({ name, title }) => [name, title])]);
    if (shape !== this.shape) this.#build(view.agents);
    this.shape = shape;
    for (const agent of view.agents) this.#update(agent);
    this.#link(view.links);
    this.#play(view.messages);
  }

  #build(agents) {
    const { svg } = this;
    const focused = document.activeElement?.dataset?.name;
    Object.assign(this, layout(agents, svg.clientWidth));
    svg.replaceChildren();
    svg.setAttribute("height", this.height);
    draw(svg, "rect", { class: "market", y: this.top, width: "100%", height: this.height - this.top, rx: 14 });
    [this.paths, this.sparks] = [draw(svg, "g", { class: "paths" }), draw(svg, "g")];
    const count = `${this.shops || "no"} shop${this.shops === 1 ? "" : "s"}`;
    draw(svg, "text", { class: "sign", x: 14, y: this.top + 21 }, `Market · ${count}`);
    const titles = new Map(agents.map(({ name, title }) => [name, title]));
    this.nodes = new Map([...this.places].map(([name, place]) => [name, this.#node(name, titles.get(name), place)]));
    this.nodes.get(focused)?.focus({ preventScroll: true });
  }

  #node(name, title, { x, y, r, room, crowded }) {
    const attributes = { class: "node", role: "button", transform: `translate(${x} ${y})`, "data-name": name };
    const node = draw(this.svg, "g", { ...attributes, tabindex: name === "privacy" ? 0 : -1 });
    draw(node, "title");
    draw(node, "circle", { class: "halo", r: r + 4 });
    draw(node, "circle", { class: "body", r });
    if (name.startsWith("vendor-")) draw(node, "text", { class: crowded ? "initials small" : "initials" }, initials(title));
    else draw(node, "use", { href: `${this.icons}#${ICONS[name] ?? "society"}`, x: -r / 2, y: -r / 2, width: r, height: r });
    const flag = draw(node, "g", { class: "flag", transform: `translate(${r * 0.75} ${-r * 0.75})` });
    draw(flag, "circle", { r: 8 });
    draw(flag, "text");
    if (crowded) return node;
    if (inMarket(name)) {
      const most = Math.floor(room / 6.8);
      const words = name === "vendor" ? "any product page" : title;
      const cut = words.length > most ? words.lastIndexOf(" ", most) : -1;
      const lines = cut > 0 ? [words.slice(0, cut), words.slice(cut + 1)] : [words];
      lines.forEach((line, n) => draw(node, "text", { class: "stall", y: r + 17 + n * 14 }, clipped(line, most)));
    } else {
      const beside = name === "privacy" ? { x: r + 10, y: -2, "data-beside": "" } : { y: r + 18 };
      draw(node, "text", { class: "name", ...beside }, title);
      if (!(room < 95)) draw(node, "text", { class: "caption", ...beside, y: beside.y + 15 }, CAPTIONS[name] ?? "");
    }
    return node;
  }

  #update({ name, title, state, presence, queue }) {
    const node = this.nodes.get(name);
    node.dataset.state = state;
    node.setAttribute("aria-pressed", name === this.chosen);
    node.querySelector("title").textContent = `${title}: ${presence}`;
    node.setAttribute("aria-label", `${title}, ${state}`);
    node.querySelector(".flag text").textContent = { down: "×", troubled: "!" }[state] ?? (queue > 99 ? "99" : queue || "");
    node.querySelector(".flag").classList.toggle("raised", state === "down" || state === "troubled" || queue > 0);
  }

  // A crowded market has one path from each caller. Leases are drawn only for a chosen agent.
  #link(links) {
    const weights = new Map(Object.keys(SEATS).filter((name) => this.places.has(name)).map((name) => [`${name} privacy`, 0]));
    for (const { sender, receiver, messages } of links) {
      const ends = [sender, receiver];
      if (!ends.every((name) => this.places.has(name))) continue;
      if (ends.includes("directory") && ends.some(inMarket) && !ends.includes(this.chosen)) continue;
      const key = ends.map((name) => (this.few || !inMarket(name) || name === this.chosen ? name : "market")).sort().join(" ");
      weights.set(key, (weights.get(key) ?? 0) + messages);
    }
    this.paths.replaceChildren();
    for (const [key, weight] of weights) {
      const ends = key.split(" ");
      const [a, b] = ends.map((name) => this.places.get(name) ?? { x: this.svg.clientWidth / 2, y: this.top });
      const look = ends.includes(this.chosen) ? "chosen" : weight ? "" : "unused";
      draw(this.paths, "path", { d: route(a, b), class: look, "stroke-width": 1 + Math.log10(1 + weight) });
    }
  }

  // A search is over in a blink, so its messages are played in waves, one for each kind.
  #play(messages) {
    const side = (name) => (inMarket(name) ? "market" : name);
    const known = messages.filter(({ sender, receiver }) => this.places.has(sender) && this.places.has(receiver));
    const waves = [...Map.groupBy(known, (one) => `${side(one.sender)} ${one.act} ${side(one.receiver)}`).values()];
    const gap = Math.min(FLIGHT_MS * 0.8, LONGEST_REPLAY_MS / waves.length);
    const now = performance.now();
    const wait = Math.min(Math.max(this.free - now, 0), LONGEST_REPLAY_MS);
    waves.forEach((wave, n) => wave.forEach((one, k) => this.#spark(one, wait + n * gap + (k / wave.length) * gap * 0.4)));
    if (waves.length) this.free = now + wait + waves.length * gap;
  }

  #spark({ sender, receiver, act }, delay) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches || this.sparks.childElementCount > MAX_SPARKS) return;
    const spark = draw(this.sparks, "circle", { class: "spark", r: this.few ? 5.5 : 3.5, "data-act": act });
    spark.style.offsetPath = `path("${route(this.places.get(sender), this.places.get(receiver))}")`;
    const flight = { offsetDistance: ["0%", "100%"], opacity: [1, 1] };
    spark.animate(flight, { delay, duration: FLIGHT_MS, easing: "ease-in-out" }).onfinish = () => {
      const glow = { stroke: [getComputedStyle(spark).fill, "transparent"] };
      this.nodes.get(receiver)?.querySelector(".halo").animate(glow, FLIGHT_MS);
      spark.remove();
    };
  }

  #key(event, choose) {
    const nodes = [...this.nodes.values()];
    if (event.key in STEPS) nodes.at((nodes.indexOf(event.target) + STEPS[event.key]) % nodes.length).focus();
    else if (event.key === "Enter" || event.key === " ") choose(event.target.dataset.name);
    else return;
    event.preventDefault();
  }
}
