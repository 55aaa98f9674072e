// On every page: posts each form without leaving the page until the server has answered, so that
// with no network nothing typed is lost. An entry for a game then waits in the outbox; anything
// else, on its page.
import * as outbox from "./outbox.js";
import "./outbox_panel.js";
import * as server from "./server.js";
import * as stored from "./stored.js";

const notSent = document.getElementById("not-sent").content.firstElementChild;
const notSentText = notSent.textContent;
let busy = false;

// A picked file goes as text, since iOS can hand a service worker a form that has lost its file.
async function putFile(body, { name, files: [file], dataset }) {
  body.delete(name);
  if (!file) return;
  // One byte past the limit is enough for the server to refuse it.
  const most = Number(dataset.largest) + 1;
  let blob = new Blob([await (file.size > most ? file.slice(0, most) : file).arrayBuffer()]);
  const deflates = "CompressionStream" in window;
  if (deflates) blob = await new Response(blob.stream().pipeThrough(new CompressionStream("deflate"))).blob();
  const reader = new FileReader();
  await new Promise((done) => ((reader.onloadend = done), reader.readAsDataURL(blob)));
  body.set(`${name}_name`, file.name);
  body.set(`${name}_${deflates ? "deflated" : "plain"}`, reader.result.split(",")[1] ?? "");
}

function tell(form, text) {
  notSent.textContent = text;
  form.after(notSent);
  // Once the form is no longer busy, which may make room for a notice at the top of the page.
  requestAnimationFrame(() => notSent.scrollIntoView({ block: "center" }));
}

// What a page that cannot be shown has to say: its fault, or else its heading.
const gistOf = ({ html }) => (html.querySelector("main :is(.error:not([hidden]), [data-status])") ?? html.querySelector("h1"))?.textContent;

// The next page is on its way. If the browser stays after all, the form is then free again.
const leaving = () => new Promise((later) => setTimeout(later, 2000));

// An import may take minutes and be answered with megabytes. So the browser posts it itself, once
// the server is known to be there.
async function upload(form, url, body) {
  for (const input of form.querySelectorAll("[type=file]")) {
    try {
      await putFile(body, input);
    } catch {
      return tell(form, input.dataset.unreadable);
    }
  }
  const token = await server.freshToken();
  if (!server.isAnswer(token)) return tell(form, server.serverWords(token) || notSentText);
  if (token.status === 200) body.set("csrf_token", token.text);
  const copy = Object.assign(document.createElement("form"), { method: "post", action: url, enctype: form.enctype, hidden: true });
  for (const [name, value] of body) copy.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  HTMLFormElement.prototype.submit.call(document.body.appendChild(copy));
  await leaving();
}

async function send(form, button) {
  const { url, body } = server.read(form, button);
  if (form.enctype === "multipart/form-data") return upload(form, url, body);
  // Only an entry names a version of its game.
  const game = /^\d+$/.test(body.get("seen")) && body.has("key") && url.match(/\/g\/([\w-]+)/)?.[1];
  await outbox.ready;
  if (game && (outbox.queue(game).length || document.body.matches(".offline"))) return outbox.addForm(game, form, button);
  const reply = await server.post(url, body, { wholePage: true });
  if (!server.isAnswer(reply)) return game ? outbox.addForm(game, form, button) : tell(form, server.serverWords(reply) || notSentText);
  if (server.isSaved(reply)) server.follow(reply, url);
  else if (!server.showPage(reply, url)) return tell(form, gistOf(reply));
  await leaving();
}

// On the window, so that a page's own scripts have had the form first.
addEventListener("submit", async (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  if (busy) return;
  busy = true;
  notSent.remove();
  // A new game is dated by the day at the table.
  if (form.elements.utc_offset) form.elements.utc_offset.value = -new Date().getTimezoneOffset();
  form.setAttribute("aria-busy", "true");
  await send(form, event.submitter);
  form.removeAttribute("aria-busy");
  busy = false;
});
addEventListener("pageshow", () => (busy = false));

// After Back or a reload, browsers blank a field that has autocomplete off. This keeps what was typed.
const { root } = document.getElementById("outbox").dataset;
// The pocket edition's first page names its own address in `open`.
const typedKey = `back:${new URLSearchParams(location.search).get("open") ?? location.pathname.slice(root.length) + location.search}`;
// A hand has its draft, and a question its address.
const fields = () => [...document.querySelectorAll("form[method=post]:not(#hand) [autocomplete=off]")];
const isReturn = ["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type);
let saved = false, lifted = [];

function refill() {
  const typed = stored.inTab.get(typedKey);
  fields().forEach((field, place) => {
    const [fieldName, value] = typed?.[place] ?? [];
    if (fieldName !== field.name || value === field.value) return;
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
}

document.addEventListener("form:saved", () => (saved = true));
addEventListener("pagehide", ({ persisted }) => {
  const changed = !saved && fields().some((field) => field.value !== field.defaultValue);
  stored.inTab.set(typedKey, changed ? fields().map((field) => [field.name, field.value]) : null);
  // WebKit blanks a kept page's fields some time after pageshow, too late for any refill.
  lifted = persisted ? document.querySelectorAll("[autocomplete=off]") : [];
  for (const element of lifted) element.removeAttribute("autocomplete");
});
addEventListener("pageshow", ({ persisted }) => {
  saved = false;
  for (const element of lifted) element.setAttribute("autocomplete", "off");
  if (persisted || isReturn) setTimeout(refill);
});
// In WebKit and Firefox, that first page has no pageshow.
addEventListener("DOMContentLoaded", () => isReturn && refill());
