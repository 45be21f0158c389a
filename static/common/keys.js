// One key for each answer. The keys rest while someone types, and Enter or Escape wakes them.

const rest = () => document.querySelector("[data-question]")?.focus({ preventScroll: true });

document.addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "Enter" && !event.repeat) {
    event.target.closest("[data-question]")?.querySelector("button.primary")?.click();
  }
  if (isCommand || event.altKey || event.repeat) return;
  if (event.target.matches("select, textarea, input:not([type=checkbox])")) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target.matches("input"))) {
      event.preventDefault();
      rest();
    }
    return;
  }
  // Only while the focus is in the queue, so that stray speech or typing elsewhere does nothing.
  if (event.target !== document.body && !event.target.closest("#content")) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  control.control?.focus();
  if (control.control?.type === "text") control.control.select();
  control.click();
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== "content") return;
  rest();
  document.querySelector("[data-question] [autofocus]")?.focus({ preventScroll: true });
});

document.addEventListener("htmx:confirm", (event) => {
  const editor = document.querySelector("[data-question] textarea");
  if (!event.target.matches("[data-leaves-text]") || editor.value === editor.defaultValue) return;
  if (!confirm("Leave without saving what you typed?")) event.preventDefault();
});
