// The lines are redrawn when the code changes, but never under the hands of someone who marks them.
// They carry the code that they count, so the server reads them rightly even when they lag.

let isPostponed = false;
let wasMarkedMeanwhile = false;

const isInMarkings = (element) => Boolean(element?.closest("#markings"));

document.addEventListener("input", ({ target }) => {
  if (isInMarkings(target)) wasMarkedMeanwhile = true;
});

document.addEventListener("htmx:beforeSend", ({ detail }) => {
  if (detail.target.id === "markings") wasMarkedMeanwhile = false;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "markings") return;
  isPostponed = wasMarkedMeanwhile || isInMarkings(document.activeElement);
  if (isPostponed) detail.shouldSwap = false;
});

document.addEventListener("focusin", ({ target }) => {
  if (!isPostponed || isInMarkings(target)) return;
  isPostponed = false;
  document.getElementById("id_code").dispatchEvent(new Event("input", { bubbles: true }));
});
