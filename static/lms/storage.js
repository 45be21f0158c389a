// LTI Platform Storage: the platform keeps a value for a frame that may keep no cookie.
const PATIENCE = 3000; // milliseconds; a platform's mobile app never answers

// Resolves to the platform's answer, or to null if it has none.
// `storage` names the frame to ask, which is at the origin of the platform's `address`.
export function askPlatform({ storage, address }, request) {
  const origin = new URL(address).origin;
  const id = crypto.randomUUID();
  return new Promise((resolve) => {
    window.addEventListener("message", (event) => {
      if (event.origin === origin && event.data?.message_id === id) {
        resolve(event.data.error ? null : event.data);
      }
    });
    const send = () => frameNamed(storage)?.postMessage({ ...request, message_id: id }, origin);
    send();
    const again = setInterval(send, 250); // the platform's frame may still be loading
    setTimeout(() => {
      clearInterval(again);
      resolve(null);
    }, PATIENCE);
  });
}

function frameNamed(name) {
  try {
    return name === "_parent" ? window.parent : window.parent.frames[name];
  } catch {
    return null; // another site's window throws for a frame that it lacks
  }
}
