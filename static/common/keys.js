// One key for each answer. The keys rest while someone types, and Enter or Escape wakes them.

const rest = () => document.querySelector("[data-question]")?.focus({ preventScroll: true });

document.addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "Enter" && !event.repeat) {
    event.target.form?.querySelector("button[value=accept]")?.click();
  }
  if (isCommand || event.altKey || event.repeat) return;
  if (event.target.matches("select, textarea, input:not([type=checkbox])")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) {
      event.preventDefault();
      if (event.key === "Enter" && event.target.closest("[role=search]")) event.target.form.requestSubmit();
      rest();
    }
    return;
  }
  // Only while the focus is in the queue, so that stray speech or typing elsewhere does nothing.
  if (event.target !== document.body && !event.target.closest("#content")) return;
  if (event.key === "Enter" && event.target.closest("a, button, summary")) return;
  const control = document.querySelector(`[data-key~="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  // An answer would be for the list that is on its way, which nobody has seen yet.
  if (control.form?.id === "choice" && document.querySelector(".answers .htmx-request")) return;
  control.control?.focus();
  if (["text", "search"].includes(control.control?.type)) control.control.select();
  control.click();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "content") return;
  rest();
  document.querySelector("#content [autofocus]")?.focus({ preventScroll: true });
});

function askBeforeTextIsLost(event) {
  const editor = document.querySelector("textarea[name=solution]");
  const leaves = event.target.closest("[data-leaves-text], button[name=answer]");
  if (!leaves || !editor || editor.value === editor.defaultValue) return;
  if (confirm("Leave without saving what you typed?")) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", askBeforeTextIsLost, { capture: true });
