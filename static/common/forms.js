// Sending forms: each once, in order, and without losing what was typed.

import { edits, restoreDraft, takeDraft } from "./drafts.js";

const STORED = "draft";
const user = () => document.getElementById("content").dataset.user;

// The second half of a double click would land on whatever has moved under the pointer.
function ignoreSecondClick(event) {
  const button = event.target.closest("button");
  if (event.detail < 2 || button?.type !== "submit" || !button.form) return;
  event.preventDefault();
  event.stopPropagation();
}

document.addEventListener("click", ignoreSecondClick, { capture: true });

// Forms inside [data-in-place] redraw the page without leaving it.

let inFlight = null;
let queue = Promise.resolve();

function send(request) {
  queue = queue.then(async () => {
    inFlight = request;
    const values = new FormData();
    for (const [name, value] of request.entries) values.append(name, value);
    const place = { source: "#content", target: "#content", select: "#content" };
    const swap = `outerHTML show:${request.show}`;
    await htmx.ajax("POST", request.action, { ...place, swap, values }).catch(() => {});
    inFlight = null;
  });
}

function sendInPlace(form, submitter) {
  // Some forms answer a question that the next page replaces, so an early second answer is void.
  const isQuestion = form.matches("[data-question]");
  if (isQuestion && inFlight) return;
  send({
    action: form.getAttribute("action"),
    entries: [...new FormData(form, submitter)],
    sent: edits(form),
    show: isQuestion ? "window:top" : "none",
  });
}

let redrawn = null;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id === "content" && detail.shouldSwap) redrawn = takeDraft(inFlight?.sent);
});

document.addEventListener("htmx:afterSettle", () => {
  if (redrawn) restoreDraft(redrawn);
  redrawn = null;
});

// Other forms load a page. Their draft waits in the tab's storage, even through a sign-in.

function store(draft) {
  if (document.querySelector("[data-interruption]")) return;
  sessionStorage.setItem(STORED, JSON.stringify({ ...draft, path: location.pathname, user: user() }));
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[method=post]")) return;
  if (form.closest("[data-in-place]")) {
    event.preventDefault();
    sendInPlace(form, event.submitter);
  } else if (form.closest("#content")) {
    store(takeDraft(edits(form)));
  }
});

document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr, requestConfig } }) => {
  const headers = xhr.getAllResponseHeaders();
  if (headers.includes("hx-refresh")) store(takeDraft());
  if (headers.includes("hx-redirect")) {
    store({ ...takeDraft(), unsent: requestConfig.elt.id === "content" ? inFlight : null });
  }
});

function resume() {
  const draft = JSON.parse(sessionStorage.getItem(STORED));
  if (!draft) return;
  if (document.querySelector("[data-interruption]")) {
    sessionStorage.setItem(STORED, JSON.stringify({ ...draft, failed: true }));
    return;
  }
  sessionStorage.removeItem(STORED);
  if (draft.path !== location.pathname || draft.user !== user()) return;
  restoreDraft(draft);
  if (!draft.unsent) return;
  // Signing in has changed the CSRF token.
  const { name, value } = document.querySelector("[name=csrfmiddlewaretoken]");
  const entries = draft.unsent.entries.map((entry) => (entry[0] === name ? [name, value] : entry));
  send({ ...draft.unsent, entries });
}

// Not sooner, so that htmx listens to the restored fields. It also fires on going back.
window.addEventListener("pageshow", resume);

// Someone who goes back to a form means to send it anew.
window.addEventListener("pageshow", () => {
  for (const key of document.querySelectorAll("[name=once]")) key.value = crypto.getRandomValues(new Uint32Array(4));
});
