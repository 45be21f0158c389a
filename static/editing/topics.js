// Reordering topics. The list moves at once, and the server follows.

import { dropPlace, markPlace } from "../common/dragging.js";

function move(row, before) {
  if (before === row) return;
  const focused = document.activeElement;
  row.parentElement.insertBefore(row, before);
  focused.focus({ preventScroll: true });
  const form = document.getElementById("order");
  form.elements.topic.value = row.dataset.topic;
  form.elements.before.value = before?.dataset.topic ?? "";
  form.requestSubmit();
}

function step(control, direction) {
  const row = control.closest("[data-topic]");
  const neighbour = direction < 0 ? row.previousElementSibling : row.nextElementSibling;
  if (neighbour) move(row, direction < 0 ? neighbour : neighbour.nextElementSibling);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-step]")) step(target, Number(target.dataset.step));
});

document.addEventListener("keydown", (event) => {
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!direction || !event.target.matches(".handle")) return;
  event.preventDefault();
  step(event.target, direction);
});

let dragged = null;
const listOf = (event) => dragged && event.target.closest?.("ol:has([data-topic])");

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.("[data-topic]");
  if (dragged) event.dataTransfer.setDragImage(dragged, 0, 0);
});

document.addEventListener("dragover", (event) => {
  const list = listOf(event);
  markPlace(list, event);
  if (list) event.preventDefault();
});

document.addEventListener("drop", (event) => {
  const list = listOf(event);
  if (!list) return;
  event.preventDefault();
  move(dragged, dropPlace(list, event));
});

document.addEventListener("dragend", () => (dragged = null));
