// All that the reader has chosen is in the address. Each control changes that, and `render` shows it.
const $ = (id) => document.getElementById(id);
const CONTROLS = ["label", "edge", "least", "most", "order"];
const WIDEST_SMALL_CARD = 280;
const SMALLEST_CARD_SCALE = 0.72;
const narrow = matchMedia("(max-width: 860px)");
const cards = [...document.querySelectorAll(".card")].map((element, index) => ({
  ...JSON.parse(element.dataset.facts),
  element,
  number: index + 1,
  places: element.querySelectorAll("template"),
}));
const bySymbol = new Map(cards.filter((card) => card.symbol).map((card) => [card.symbol, card]));
const known = {
  labels: new Set([...cards.flatMap((card) => card.labels), ...bySymbol.keys()]),
  edges: new Set(cards.flatMap((card) => card.edges)),
};
let listed = [];
let chosen = null;
let lastTyped = null;

const readAddress = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const addressOf = (state) =>
  `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;

// Back undoes a choice, but not each letter of a label or each step through the occurrences.
function go(changes, { isSmall = false, openKey } = {}) {
  const address = addressOf({ ...readAddress(), ...changes });
  history[isSmall || address === location.hash ? "replaceState" : "pushState"](null, "", address);
  lastTyped = null;
  render(openKey);
}

// A whole label matches only itself, so that C does not bring up Cl. Other text matches any part.
function hasLabel(labels, all, text) {
  if (!text) return true;
  if (all.has(text)) return labels.includes(text);
  return labels.some((label) => label.toLowerCase().includes(text.trim().toLowerCase()));
}

function matches(card, { label, edge, least, most }) {
  const isOfSize = !(least && card.size < Number(least)) && !(most && card.size > Number(most));
  return (
    isOfSize &&
    hasLabel([...card.labels, card.symbol], known.labels, label) &&
    hasLabel(card.edges, known.edges, edge)
  );
}

function sortKey(card, order) {
  if (order === "smallest first") return card.size;
  if (order === "largest first") return -card.size;
  const measure = [...card.element.querySelectorAll("dd")].find(
    (each) => each.dataset.measure === order,
  );
  return measure ? -measure.dataset.value.replace("inf", "Infinity") : Infinity;
}

function render(openKey) {
  const state = readAddress();
  for (const name of CONTROLS) {
    if ($(name).value !== (state[name] ?? "")) $(name).value = state[name] ?? "";
  }
  renderOverview(state.overview === "fit");
  renderList(state);
  const card = listed.find((each) => each.number === Number(state.pattern)) ?? listed[0];
  if (card !== chosen) renderChoice(card);
  if (!card) return;
  const before = narrow.matches ? card.element : $("cards");
  if (before.nextElementSibling !== $("detail")) before.after($("detail"));
  renderOccurrence(state, openKey);
}

// Fitting it again would lose the place to which the reader has scrolled.
function renderOverview(isWhole) {
  const [canvas, button] = [document.querySelector("#overview .canvas"), $("fit")];
  if (!canvas || button.ariaPressed === String(isWhole)) return;
  fitOverview(canvas, button, isWhole);
  button.onclick = () => go({ overview: isWhole ? "" : "fit" });
}

function renderList(state) {
  const sorted = [...cards].sort(
    (a, b) => sortKey(a, state.order) - sortKey(b, state.order) || a.number - b.number,
  );
  const matching = sorted.filter((card) => matches(card, state));
  // Moving a card would take the focus from it.
  if (matching.length !== listed.length || matching.some((card, index) => card !== listed[index])) {
    for (const card of cards) card.element.hidden = !matching.includes(card);
    $("cards").append(...sorted.map((card) => card.element));
  }
  listed = matching;
  $("count").value = `Showing ${listed.length} of ${cards.length}`;
  $("unmatched").hidden = listed.length > 0;
  $("hint").textContent = otherKindOfLabel(state);
}

function otherKindOfLabel({ label, edge }) {
  if (known.edges.has(label) && !known.labels.has(label)) return `“${label}” is an edge label.`;
  if (known.labels.has(edge) && !known.edges.has(edge)) return `“${edge}” is a vertex label.`;
  return "";
}

// Only the chosen card is a stop for Tab, so the next stops are its buttons.
function renderChoice(card) {
  chosen = card;
  for (const each of cards) {
    Object.assign(each.element, { tabIndex: each === card ? 0 : -1, ariaPressed: each === card });
  }
  $("detail").hidden = !card;
  if (!card) return;
  $("chosen").textContent = card.element.dataset.heading;
  $("held").textContent = card.element.dataset.sample;
  $("places").replaceChildren(...[...card.places].map((place) => new Option(place.dataset.title)));
  $("named").hidden = !card.names.length;
  $("names").textContent = card.names.join(", ");
  $("steps").hidden = !card.places.length;
  $("detail").style.minHeight = "";
  const parts = card.labels.map((label) => bySymbol.get(label)).filter(Boolean);
  const wholes = cards.filter((other) => card.symbol && other.labels.includes(card.symbol));
  $("related").replaceChildren(...linksTo("Uses", parts), ...linksTo("Used by", wholes));
}

function linksTo(heading, others) {
  const links = others.map((card) => {
    const link = element("a", "", card.element.querySelector(".name").textContent);
    return Object.assign(link, { href: addressOf({ pattern: card.number }) });
  });
  return links.length ? [element("span", "", heading, ...links.flatMap((link) => [" ", link]))] : [];
}

function renderOccurrence({ occurrence, view }, openKey) {
  const index = chosen.places[occurrence - 1] ? occurrence - 1 : 0;
  const template = chosen.places[index];
  $("places").selectedIndex = index;
  $("position").value = `${index + 1} of ${chosen.places.length}`;
  if (!template) $("place").replaceChildren();
  const used = template && showOccurrence($("place"), template, view, openKey);
  for (const button of $("views").querySelectorAll("button")) {
    button.hidden = !used || !viewsOf(template).includes(button.value);
    button.ariaPressed = button.value === used;
  }
}

function step(by) {
  const count = chosen?.places.length;
  // Were the page to get shorter, the buttons could move from under the pointer.
  if (narrow.matches) $("detail").style.minHeight = `${$("detail").offsetHeight}px`;
  if (count) goToOccurrence(($("places").selectedIndex + by + count) % count);
}

function goToOccurrence(index) {
  go({ pattern: chosen.number, occurrence: index + 1 }, { isSmall: true });
}

function pick(card, options) {
  const unfiltered = listed.includes(card) ? {} : { label: "", edge: "", least: "", most: "" };
  if (card !== chosen) go({ ...unfiltered, pattern: card.number, occurrence: "" }, options);
  reveal();
}

function reveal() {
  chosen.element.focus({ preventScroll: true });
  $("detail").scrollIntoView({ block: "nearest" });
  (narrow.matches ? $("chosen") : chosen.element).scrollIntoView({ block: "nearest" });
}

function renderAddress() {
  lastTyped = null;
  render();
  if (chosen && readAddress().pattern) reveal();
}

const numberIn = (element, prefix) =>
  Number([...element.classList].find((name) => name.startsWith(prefix)).slice(prefix.length));
const namedBy = (node) => bySymbol.get(node.querySelector("text")?.textContent);

function onClick({ target }) {
  const [link, frame, stub, card] = [
    ".linked",
    ".frame[class*='card-']",
    "#place .stub",
    ".card",
  ].map((kind) => target.closest(kind));
  const picked = link
    ? namedBy(link)
    : frame
      ? cards[numberIn(frame, "card-")]
      : cards.find((each) => each.element === card);
  if (picked) pick(picked);
  else if (stub) go({ view: "outline" }, { openKey: numberIn(stub, "key-") });
}

function onKey(event) {
  const { key, target } = event;
  if (!chosen || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (target.matches("input, select, .canvas")) return;
  const at = listed.indexOf(chosen);
  const to = {
    ArrowUp: at - 1,
    ArrowDown: at + 1,
    Home: 0,
    End: listed.length - 1,
    Enter: at,
    " ": at,
  }[key];
  if (key === "ArrowLeft" || key === "ArrowRight") step(key === "ArrowLeft" ? -1 : 1);
  else if (target.closest(".card") && listed[to]) pick(listed[to], { isSmall: true });
  else return;
  event.preventDefault();
}

// A new filter or order shows the pattern that is now at the top of the list.
function onControl({ target }) {
  go({ [target.id]: target.value, pattern: "", occurrence: "" }, { isSmall: target === lastTyped });
  lastTyped = target.matches("input") ? target : null;
}

function sizeCards() {
  for (const svg of document.querySelectorAll(".drawing svg")) {
    const { width } = svg.viewBox.baseVal;
    svg.closest(".card").classList.toggle("large", width > WIDEST_SMALL_CARD);
    svg.style.minWidth = `${width * SMALLEST_CARD_SCALE}px`;
  }
}

for (const node of document.querySelectorAll(".node:not(.heading)")) {
  node.classList.toggle("linked", Boolean(namedBy(node)));
}
for (const [id, labels] of Object.entries(known)) {
  $(id).append(...[...labels].sort().map((label) => new Option(label)));
}
for (const button of $("views").querySelectorAll("button")) {
  button.onclick = () => go({ view: button.value });
}
$("controls").oninput = onControl;
$("controls").onsubmit = (event) => event.preventDefault();
$("places").onchange = () => goToOccurrence($("places").selectedIndex);
$("previous").onclick = () => step(-1);
$("next").onclick = () => step(1);
narrow.onchange = () => render();
document.onclick = onClick;
document.onkeydown = onKey;
// The browser restores a form's old values before `pageshow`, and the address must overrule them.
window.onpopstate = window.onpageshow = renderAddress;
sizeCards();
render();
