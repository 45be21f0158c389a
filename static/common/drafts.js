// What someone has typed or ticked, and not yet saved, outlives a redraw of the page.

const isTick = (control) => control.matches("[type=checkbox], [type=radio]");
const valueOf = (control) => (isTick(control) ? control.checked : control.value);

function keyOf(control) {
  const form = control.form.getAttribute("action");
  return control.id || `${form} ${control.name} ${isTick(control) ? control.value : ""}`;
}

function defaultOf(control) {
  if (isTick(control)) return control.defaultChecked;
  if (!control.options) return control.defaultValue;
  return (control.querySelector("[selected]") ?? control.options[0])?.value;
}

function controls() {
  const editable = "input:not([type=hidden], [type=password], [type=file]), select, textarea";
  return [...document.querySelectorAll(editable)].filter(
    (control) =>
      control.form?.matches("[method=post]") &&
      !control.closest("[data-no-draft], [data-draft-whole]"),
  );
}

/** The edited controls of one form, or of all. */
export function edits(form) {
  const edited = controls().filter((control) => valueOf(control) !== defaultOf(control));
  const chosen = edited.filter((control) => !form || control.form === form);
  return Object.fromEntries(chosen.map((control) => [keyOf(control), valueOf(control)]));
}

// The value that an edit started from, which the server checks. It has to outlive a redraw too.
const originOf = (control) => control.form.elements.namedItem(`initial-${control.name}`);

/** For a part whose controls mean something only together, such as ticks beside lines of code. */
function snapshotOf(part) {
  const copy = part.cloneNode(true);
  for (const control of copy.querySelectorAll("input, textarea")) {
    control[isTick(control) ? "defaultChecked" : "defaultValue"] = valueOf(control);
  }
  return [part.id, copy.innerHTML];
}

/** `sent` holds the edits that are on their way to being saved. */
export function takeDraft(sent = {}) {
  const opened = [...document.querySelectorAll("details[id][open]")].map((each) => each.id);
  const parts = [...document.querySelectorAll("[data-draft-whole]")].map(snapshotOf);
  const origins = Object.fromEntries(controls().map((each) => [keyOf(each), originOf(each)?.value]));
  return { typed: edits(), origins, sent, opened, parts };
}

export function restoreDraft({ typed, origins, sent, opened, parts, failed }) {
  const wasSaved = !failed && !document.querySelector("#messages .error, .errorlist");
  for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
  for (const [id, html] of failed ? parts : []) {
    const part = document.getElementById(id);
    if (part) part.innerHTML = html;
  }
  for (const control of controls()) {
    const key = keyOf(control);
    if (!(key in typed) || (wasSaved && sent[key] === typed[key])) continue;
    if (valueOf(control) === typed[key]) continue;
    if (control.options && ![...control.options].some(({ value }) => value === typed[key])) continue;
    control[isTick(control) ? "checked" : "value"] = typed[key];
    // An edit that was sent has had its warning, and saving it again overrules the colleague.
    if (originOf(control) && (failed || !(key in sent))) originOf(control).value = origins[key];
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }
}
