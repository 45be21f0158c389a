// The map is one tab stop, and the arrow keys move within it.

document.addEventListener("keydown", (event) => {
  const map = event.target.closest(".map");
  if (!map) return;
  const cells = [...map.querySelectorAll("a")];
  const columns = Number(map.dataset.columns);
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
  if (!step) return;
  event.preventDefault();
  const next = cells[cells.indexOf(event.target) + step] ?? event.target;
  for (const cell of cells) cell.setAttribute("tabindex", cell === next ? 0 : -1);
  next.focus();
});

document.addEventListener("htmx:beforeRequest", ({ target }) => {
  if (!target.closest(".map")) return;
  document.querySelector(".map [aria-current]")?.removeAttribute("aria-current");
  target.setAttribute("aria-current", "true");
});

// On a narrow screen the open cell is below the map.
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "cell") target.scrollIntoView({ block: "nearest" });
});
