// Behaviour that any page may use.

import "./forms.js";

document.addEventListener("click", (event) => {
  const guarded = event.target.closest("[data-confirm]");
  if (guarded && !confirm(guarded.dataset.confirm)) event.preventDefault();

  const copier = event.target.closest("[data-copy]");
  if (copier) {
    const field = document.getElementById(copier.dataset.copy);
    field.select();
    navigator.clipboard?.writeText(field.value).then(() => (copier.textContent = "Copied"));
  }

  const kc = event.target.closest("button.kc");
  if (kc) kc.ariaPressed = String(kc.ariaPressed !== "true");
});

function complain(text) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: text });
  document.getElementById("messages").replaceChildren(notice);
}

document.addEventListener("htmx:sendError", () => complain("The portal cannot be reached. Nothing was saved."));
document.addEventListener("htmx:responseError", () => complain("That did not work. Reload the page and try again."));
