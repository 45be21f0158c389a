// Dragging, the quick look, and keeping one's place when the board is redrawn.

const all = (selector) => [...document.querySelectorAll(selector)];
const zoneOf = (event) => event.target.closest?.("[data-drop]");
let dragged = null;

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.("[data-member]");
  if (dragged) event.dataTransfer.setData("text/plain", dragged.innerText);
});

document.addEventListener("dragover", (event) => {
  const zone = dragged && zoneOf(event);
  for (const other of all(".receiving")) other.classList.remove("receiving");
  if (!zone) return;
  event.preventDefault();
  zone.classList.add("receiving");
});

document.addEventListener("dragend", () => {
  dragged = null;
  for (const zone of all(".receiving")) zone.classList.remove("receiving");
});

// A drop is the keyboard's "tick, choose, Move", so both take one way to the server.
document.addEventListener("drop", (event) => {
  const zone = dragged && zoneOf(event);
  if (!zone) return;
  event.preventDefault();
  const box = dragged.querySelector("input");
  if (!box.checked) for (const other of all("[name=selected]")) other.checked = other === box;
  const form = document.getElementById("selection");
  form.elements.namedItem("target").value = zone.dataset.drop;
  form.querySelector("[value=move]").click();
});

const ACCEPT = ".proposal [value=accept]";
let place = null;

document.addEventListener("htmx:beforeRequest", ({ detail: { elt } }) => {
  const zone = elt.closest(".bundle")?.dataset.drop ?? elt.elements?.namedItem("target")?.value;
  place = { proposal: all(".proposal").indexOf(elt), zone, why: document.getElementById("why")?.open };
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id === "looked-at") return document.getElementById("look").showModal();
  if (!place) return;
  if (place.why) document.getElementById("why")?.setAttribute("open", "");
  if (document.activeElement !== document.body) return;
  const next = all(ACCEPT)[place.proposal] ?? document.querySelector(`.bundle[data-drop="${place.zone}"] input`);
  (next ?? document.getElementById("undo"))?.focus({ preventScroll: true });
});

// "Accept the strong ones" takes each card as it stands, with its edits.
document.addEventListener("htmx:configRequest", ({ detail: { parameters } }) => {
  if (parameters.do !== "accept-all") return;
  const cards = all(".proposal[data-strength=strong]").map((form) => new FormData(form));
  const offers = cards.map((card) => [card.getAll("activities"), card.get("name"), card.get("bundle")]);
  parameters.offers = JSON.stringify(offers.filter(([activities]) => activities.length));
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[form=selection]")) return;
  event.preventDefault();
  event.target.checked = true;
  document.querySelector(event.target.name === "bundles" ? ".for-bundles" : "#selection select").focus();
});
