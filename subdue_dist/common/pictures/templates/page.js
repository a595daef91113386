"use strict";
const $ = (id) => document.getElementById(id);
const cards = [...document.querySelectorAll(".card")];
const labelsOf = (card) => card.dataset.labels.split("\n");
const known = new Set(cards.flatMap(labelsOf));
const narrow = matchMedia("(max-width: 860px)");
const [SMALLEST_SCALE, LARGEST_SCALE] = [0.75, 1.4];
let chosen = null;
let isWhole = narrow.matches;

// A whole label matches only itself, so that C does not bring up Cl. Other text matches any part.
function hasLabel(card, text) {
  if (known.has(text)) return labelsOf(card).includes(text);
  return labelsOf(card).some((label) => label.toLowerCase().includes(text.trim().toLowerCase()));
}

function arrange() {
  const [least, most] = [Number($("least").value), Number($("most").value || Infinity)];
  const order = $("order").value;
  const key = (card) => (order[0] === "-" ? -card.dataset[order.slice(1)] : +card.dataset[order]);
  const sorted = [...cards].sort((a, b) => key(a) - key(b));
  for (const card of sorted) {
    const size = Number(card.dataset.size);
    card.hidden = size < least || size > most || !hasLabel(card, $("label").value);
  }
  $("cards").append(...sorted);
  const left = sorted.filter((card) => !card.hidden);
  $("count").value = left.length ? `Showing ${left.length} of ${cards.length}` : "No pattern matches";
  choose(left.includes(chosen) ? chosen : left[0]);
}

function choose(card) {
  $("detail").hidden = !card;
  if (!card) return;
  if (narrow.matches) card.after($("detail"));
  else $("cards").after($("detail"));
  if (card !== chosen) {
    chosen?.setAttribute("aria-pressed", "false");
    card.setAttribute("aria-pressed", "true");
    chosen = card;
    const titles = [...card.querySelectorAll("template")].map((place) => place.dataset.title);
    $("places").replaceChildren(...titles.map((title) => new Option(title)));
    $("places").parentNode.hidden = !titles.length;
    const name = card.querySelector(".name").textContent;
    $("chosen").textContent = titles.length ? `Where ${name} occurs` : `${name} has no occurrence to show`;
  }
  showPlace();
}

function showPlace() {
  const place = chosen.querySelectorAll("template")[$("places").selectedIndex];
  $("place").replaceChildren(place ? place.content.cloneNode(true) : "");
  $("zoom").textContent = isWhole ? "Zoom" : "Fit";
  if (place) fit($("place").querySelector(".canvas"), isWhole);
}

// Shrinks a drawing to its frame, but not past legibility unless asked: it scrolls instead.
function fit(canvas, wholly) {
  const svg = canvas.firstElementChild;
  const { width, height } = svg.viewBox.baseVal;
  const style = getComputedStyle(canvas);
  const padding = 2 * parseFloat(style.padding) + 20;
  const room = [canvas.offsetWidth - padding, parseFloat(style.maxHeight) - padding];
  const fitting = Math.min(room[0] / width, room[1] / height, LARGEST_SCALE);
  const scale = wholly ? fitting : Math.max(fitting, SMALLEST_SCALE);
  Object.assign(svg.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  if (canvas.closest("#place")) $("zoom").hidden = fitting >= SMALLEST_SCALE;
  const marks = svg.querySelector(".hit") ? svg.querySelectorAll(".node.hit") : [svg.querySelector(".frame")];
  centre(canvas, [...marks].map((mark) => mark.getBoundingClientRect()));
}

function centre(canvas, boxes) {
  const frame = canvas.getBoundingClientRect();
  const middle = (from, to) => (Math.min(...boxes.map((box) => box[from])) + Math.max(...boxes.map((box) => box[to]))) / 2;
  canvas.scrollLeft += middle("left", "right") - (frame.left + frame.right) / 2;
  canvas.scrollTop += middle("top", "bottom") - (frame.top + frame.bottom) / 2;
}

function step(by) {
  const count = $("places").length;
  $("places").selectedIndex = ($("places").selectedIndex + by + count) % count;
  showPlace();
}

function pick(card) {
  choose(card);
  (narrow.matches ? $("detail") : card).scrollIntoView({ block: "nearest" });
}

for (const card of cards) {
  const drawing = card.querySelector("svg");
  const { width, height } = drawing.viewBox.baseVal;
  card.classList.toggle("large", width > 300);
  const scale = SMALLEST_SCALE * (narrow.matches ? 0.6 : 1);
  Object.assign(drawing.style, { minWidth: `${width * scale}px`, minHeight: `${height * scale}px` });
  card.onclick = () => pick(card);
  card.onkeydown = (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(card);
  };
  for (const frame of document.querySelectorAll(`.frame.card-${card.dataset.rank}`)) {
    frame.onclick = () => {
      $("controls").reset();
      arrange();
      pick(card);
    };
  }
}
$("known").append(...[...known].sort().map((label) => new Option(label)));
$("controls").oninput = narrow.onchange = arrange;
$("controls").onsubmit = (event) => event.preventDefault();
$("places").onchange = showPlace;
$("previous").onclick = () => step(-1);
$("next").onclick = () => step(1);
$("zoom").onclick = () => {
  isWhole = !isWhole;
  showPlace();
};
if ($("overview")) fit($("overview").querySelector(".canvas"), false);
arrange();
