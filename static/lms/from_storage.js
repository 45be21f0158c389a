import { askPlatform } from "./storage.js";

const form = document.querySelector("form");
const request = { subject: "lti.get_data", key: form.elements.state.value };
const answer = await askPlatform(form.dataset, request);
form.elements.secret.value = answer?.value ?? "";
form.submit();
