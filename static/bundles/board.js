// Dragging, the quick look, and keeping one's place when the board is redrawn.

import { dropPlace, markPlace } from "../common/dragging.js";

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
  markPlace(zone?.matches(".bundle") && zone.querySelector(".members"), event);
  if (!zone) return;
  event.preventDefault();
  zone.classList.add("receiving");
});

document.addEventListener("dragend", () => {
  dragged = null;
  for (const zone of all(".receiving")) zone.classList.remove("receiving");
});

// A drop is the keyboard's "tick, choose, Move", so both take one way to the server.
function move(member, zone, before) {
  const box = member.querySelector("input");
  if (!box.checked) for (const other of all("[name=selected]")) other.checked = other === box;
  while (before?.querySelector("input").checked) before = before.nextElementSibling;
  const form = document.getElementById("selection");
  form.elements.namedItem("target").value = zone.dataset.drop;
  form.elements.before.value = before?.dataset.member ?? "";
  form.querySelector("[value=move]").click();
}

document.addEventListener("drop", (event) => {
  const zone = dragged && zoneOf(event);
  if (!zone) return;
  event.preventDefault();
  move(dragged, zone, zone.dataset.drop ? dropPlace(zone.querySelector(".members"), event) : null);
});

document.addEventListener("keydown", (event) => {
  const member = event.altKey && event.target.closest(".bundle [data-member]");
  if (!member || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const isUp = event.key === "ArrowUp";
  const neighbour = isUp ? member.previousElementSibling : member.nextElementSibling;
  if (neighbour) move(member, zoneOf(event), isUp ? neighbour : neighbour.nextElementSibling);
});

const ACCEPT = ".proposal [value=accept]";
let place = null;

document.addEventListener("submit", ({ target: form, submitter }) => {
  const card = (submitter ?? form).closest(".bundle");
  const zone = card?.dataset.drop ?? form.elements.namedItem("target")?.value;
  place = { proposal: all(".proposal").indexOf(form), zone, button: submitter?.id };
});

document.addEventListener("htmx:afterSwap", (event) => {
  if (event.target.id === "looked-at") document.getElementById("look").showModal();
});

// The focus never falls to Undo, where one more Enter would take the step back.
document.addEventListener("htmx:afterSettle", () => {
  if (!place || document.activeElement !== document.body) return;
  const next =
    document.getElementById(place.button) ??
    all(ACCEPT)[place.proposal] ??
    document.querySelector(`.bundle[data-drop="${place.zone}"] details[open] summary`) ??
    document.querySelector(`.bundle[data-drop="${place.zone}"] input`);
  next?.focus({ preventScroll: true });
});

// "Accept all strong" takes each card of this page as it stands, with its edits.
function takeTheStrongCards({ target, formData }) {
  if (target.id !== "accept-all") return;
  const cards = all(".proposal[data-strength=strong]").map((form) => new FormData(form));
  const offers = cards.map((card) => ({
    proposed: card.getAll("proposed"),
    ticked: card.getAll("ticked"),
    name: card.get("name"),
    bundle: card.get("bundle"),
  }));
  formData.set("offers", JSON.stringify(offers));
}

document.addEventListener("formdata", takeTheStrongCards, { capture: true });

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("[form=selection]")) return;
  event.preventDefault();
  event.target.checked = true;
  document.querySelector(event.target.name === "bundles" ? ".for-bundles" : "#new-bundle").focus();
});
