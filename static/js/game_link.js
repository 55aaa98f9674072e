// Hands the address's fragment to Python, and shows the answer in place. The address stays, so a
// reload, Back and another language all open the same game again.
/* global htmx */
import * as server from "./server.js";
import { showTimes } from "./times.js";

// A pasted link takes the same way as a tapped one.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.id !== "paste") return;
  event.preventDefault();
  location.assign(`${form.dataset.opens}#${encodeURIComponent(form.elements.link.value)}`);
});

function openLink(form) {
  const [status, again] = [form.querySelector("[role=status]"), form.querySelector("button")];
  const waiting = status.textContent;
  const link = location.hash;
  // People pass on what the address bar shows, and a static host has only its first page.
  if (form.dataset.address) history.replaceState(null, "", form.dataset.address + link);

  async function open() {
    [form.hidden, again.hidden, status.textContent] = [false, true, waiting];
    const { url, body } = server.read(form);
    body.set("link", link);
    const reply = await server.post(url, body);
    const answer = reply.html.getElementById("import");
    if (!answer) {
      [again.hidden, status.textContent] = [false, server.serverWords(reply) || status.dataset.failed];
      return;
    }
    document.getElementById("import").replaceWith(answer);
    htmx.process(answer);
    showTimes();
  }

  // This is an iPhone's Safari, whose games the app on its home screen cannot see.
  const forTheApp = document.getElementById("for-the-app");
  if (forTheApp && navigator.standalone === false) [forTheApp.hidden, forTheApp.querySelector("input").value] = [false, location.href];

  form.addEventListener("submit", (event) => (event.preventDefault(), open()));
  for (const choice of document.querySelectorAll(".languages a")) choice.hash = link;
  // The skip link changes the fragment too, to an element's id.
  addEventListener("hashchange", () => {
    if (document.querySelector(":target")) history.replaceState(null, "", link);
    else if (location.hash !== link) location.reload();
  });
  // What the table gets has changed, if the game was kept before Back was pressed.
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  open();
}

const opening = document.getElementById("opening");
// By then htmx has run, wherever its tag stands.
if (opening) addEventListener("DOMContentLoaded", () => openLink(opening));
