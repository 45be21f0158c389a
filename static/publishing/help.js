// Counting that help was opened, and sending the answer without leaving the page.

function send(form, event) {
  const body = new URLSearchParams({ ticket: form.elements.ticket.value, event });
  return fetch(form.action, { method: "POST", body, credentials: "omit" });
}

for (const help of document.querySelectorAll("details.stuck")) {
  const form = help.querySelector("form");
  const status = form.querySelector("[role=status]");
  let isAnswered = false;

  help.addEventListener("toggle", () => send(form, "opened").catch(() => {}), { once: true });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (isAnswered) return;
    isAnswered = true;
    const response = await send(form, event.submitter.value).catch(() => null);
    isAnswered = Boolean(response?.ok);
    status.textContent = isAnswered ? "Thank you." : "That did not arrive. Did it help?";
    // Not `disabled`, which would take the keyboard's place away.
    for (const button of form.querySelectorAll("button")) button.ariaDisabled = String(isAnswered);
  });
}
