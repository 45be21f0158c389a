// The visitor may be at work in another window. Go on as soon as that changes this page.
const PAUSE = 2000; // milliseconds
const MOST_PAUSES = 900; // a visit lasts for half an hour

const form = document.getElementById("resume");

async function nextPage() {
  const answer = await fetch(form.action, { method: "POST", body: new FormData(form) });
  return answer.ok ? answer.text() : "";
}

const first = nextPage();

async function wait() {
  for (let pauses = 0; pauses < MOST_PAUSES; pauses++) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE));
    const next = document.hidden ? "" : await nextPage().catch(() => "");
    if (next && next !== (await first)) {
      form.submit();
      return;
    }
  }
}

// Before a launch has begun, there is nothing to wait for.
const launcher = document.getElementById("offer");
if (launcher) {
  launcher.addEventListener("submit", wait);
} else {
  wait();
}
