// On the pages that the build drew: holds back what needs Python until it runs, which may be minutes.
import { addressOf } from "./home.js";
import * as pocket from "./pocket.js";

let isReady = false, held = null;

// The build could give the forms no token. Without one, forms.js asks again, but htmx does not.
const ready = pocket.running.then(async () => {
  const tokens = document.querySelectorAll("[name=csrf_token]");
  const value = tokens.length && (await fetch(addressOf("/csrf")).then((reply) => reply.text(), () => ""));
  for (const token of tokens) token.value = value;
  isReady = true;
});

document.addEventListener("htmx:confirm", (event) => {
  if (isReady) return;
  event.preventDefault();
  event.detail.target.classList.add("outdated");
  ready.then(() => event.detail.issueRequest());
});
document.addEventListener("htmx:afterSwap", ({ target }) => target.classList.remove("outdated"));

function release() {
  held?.form.removeAttribute("aria-busy");
  held = null;
}

addEventListener("submit", (event) => {
  if (isReady) return;
  event.preventDefault();
  held = { form: event.target, button: event.submitter };
  held.form.setAttribute("aria-busy", "true");
}, true);
// Typing on takes the tap on Start back, or half a name might be sent.
addEventListener("input", release, true);

ready.then(() => {
  const { form, button } = held ?? {};
  release();
  // house_rules.js then asks again for any sums that it could not have worded.
  document.dispatchEvent(new Event("change"));
  form?.requestSubmit(button);
});
