// Answers while the question is typed. The form works without this.
/* global htmx */
import * as cardPicker from "./picker.js";

const form = document.getElementById("question");
const said = document.getElementById("said");
const answer = () => document.getElementById("answer");

// The address keeps what is typed, through a reload or a look at the rules.
said.addEventListener("htmx:beforeRequest", () => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
});
for (const outcome of ["htmx:afterOnLoad", "htmx:sendError", "htmx:timeout"]) {
  said.addEventListener(outcome, () => {
    if (answer().inert) unreachable();
    said.textContent = answer().dataset.verdict;
  });
}

// The answer to another question must never be left standing.
function unreachable() {
  const message = document.createElement("p");
  message.className = "error";
  message.textContent = answer().dataset.verdict = form.dataset.offline;
  answer().replaceChildren(message);
  for (const under of form.querySelectorAll("[data-live]")) under.replaceChildren();
  ask.hidden = answer().inert = false;
}

// Until the new answer comes, the old one's Pin and links would act on the old cards.
function outdate() {
  answer().inert = true;
  for (const button of answer().querySelectorAll("button")) button.disabled = true;
  htmx.trigger(said, "htmx:abort");
}

form.addEventListener("input", ({ target }) => {
  target.removeAttribute("aria-invalid");
  form.querySelector("[data-about]")?.removeAttribute("aria-current");
  outdate();
});

const ask = form.querySelector("[data-ask]");
ask.hidden = true;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.activeElement.blur(); // the phone's keyboard covers the answer
  outdate();
  htmx.trigger(said, "ask");
});

// Other rules take over what is typed.
for (const link of document.querySelectorAll("[data-carry]")) {
  link.addEventListener("click", () => {
    const url = new URL(link.href);
    for (const [key, value] of new FormData(form)) {
      if (key !== "preset" && key !== "rules") url.searchParams.set(key, value);
    }
    link.href = url;
  });
}

for (const button of form.querySelectorAll("[data-pick]")) {
  button.hidden = false;
  button.addEventListener("click", () => cardPicker.open(form.elements[button.dataset.pick]));
  // By then htmx has run, wherever its tag stands.
  addEventListener("DOMContentLoaded", cardPicker.ready);
}
