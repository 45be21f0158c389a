import { askPlatform } from "./storage.js";

const offer = document.getElementById("offer");
const { storage, address, state, secret } = offer.dataset;

// Moodle answers a launch only once, so a second click could only end in its error page.
offer.addEventListener("submit", () => {
  offer.hidden = true;
  document.getElementById("opened").hidden = false;
});

if (storage) {
  const request = { subject: "lti.put_data", key: state, value: secret };
  if (await askPlatform(offer.dataset, request)) {
    window.location.replace(address);
  } else {
    offer.hidden = false;
  }
}
