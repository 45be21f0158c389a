// Counting that help was opened, and sending answers and attempts without leaving the page.

// So that one student counts once, their own browser remembers. In a frame it may refuse to.
function memory() {
  try {
    return localStorage;
  } catch {
    return {};
  }
}

function send(form, event) {
  const body = new URLSearchParams({ ticket: form.elements.ticket.value, event });
  return fetch(form.action, { method: "POST", body, credentials: "omit" }).catch(() => null);
}

const answered = memory();

for (const help of document.querySelectorAll("details.stuck:has(button:enabled)")) {
  const form = help.querySelector("form");
  const ticket = form.elements.ticket.value;

  function show(isAnswered, text) {
    form.querySelector("[role=status]").textContent = text;
    // Not `disabled`, which would take the keyboard's place away.
    for (const button of form.querySelectorAll("button")) button.ariaDisabled = String(isAnswered);
  }

  if (answered[ticket]) show(true, "You have answered. Thank you.");
  help.addEventListener("toggle", () => send(form, "opened"), { once: true });

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (event.submitter.ariaDisabled === "true") return;
    show(true, "Sending…");
    const response = await send(form, event.submitter.value);
    if (!response?.ok) return show(false, "That did not arrive. Did it help?");
    show(true, "Thank you.");
    answered[ticket] = "1";
  });
}


for (const form of document.querySelectorAll("form.attempt")) {
  const hinted = form.querySelector(".hinted");

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    hinted.textContent = "Looking…";
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.action, { method: "POST", body, credentials: "omit" }).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    const answer = page.querySelector(".hinted, .empty p");
    hinted.replaceChildren(...(answer?.childNodes ?? ["That did not arrive. Please try again."]));
  });
}
