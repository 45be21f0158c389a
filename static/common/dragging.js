// Where in a list a dragged thing would land.

/** The item that it would come before, or null for the end. */
export function dropPlace(list, { clientY }) {
  const isBelowThePointer = (item) => {
    const { top, height } = item.getBoundingClientRect();
    return clientY < top + height / 2;
  };
  return [...list.children].find(isBelowThePointer) ?? null;
}

/** Draws a line there. Without a list, it only removes the last one. */
export function markPlace(list, event) {
  for (const marked of document.querySelectorAll("[data-landing]")) delete marked.dataset.landing;
  if (!list) return;
  const next = dropPlace(list, event);
  (next ?? list.lastElementChild).dataset.landing = next ? "before" : "after";
}

document.addEventListener("dragend", () => markPlace(null));
