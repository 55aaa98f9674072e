// Asks the server, tells its answers from anyone else's, and goes where they lead.

// Read when needed, since the pocket edition's waiting page imports this and has none.
const settings = () => document.getElementById("outbox").dataset;

// A request that hangs must not stall the next, and nor must its body. `heldMs` is how long the
// server may wait before it answers. It answers with a fragment, unless `wholePage` is set.
async function request(url, body, { stop = new AbortController(), heldMs = 0, wholePage = false } = {}) {
  const limit = setTimeout(() => stop.abort(), Number(settings().timeout) + heldMs);
  const holder = document.createElement("template");
  try {
    const headers = { "HX-Request": "true", "X-Shape": document.getElementById("board")?.dataset.shape ?? "" };
    if (wholePage) headers["X-Wants"] = "page";
    const options = { method: body ? "POST" : "GET", body, headers, signal: stop.signal };
    const reply = await fetch(url, options);
    const text = (holder.innerHTML = await reply.text());
    return { status: reply.status, headers: reply.headers, text, html: holder.content };
  } catch {
    return { status: 0, headers: new Headers(), text: "", html: holder.content };
  } finally {
    clearTimeout(limit);
  }
}

const freshToken = () => request(settings().csrf);

// A form with an outdated token is turned away unread, and so goes again with a new one.
async function post(url, body, options) {
  const reply = await request(url, body, options);
  if (!reply.headers.has("X-Refused")) return reply;
  const token = await freshToken();
  if (token.status !== 200) return token;
  body.set("csrf_token", token.text);
  return request(url, body, options);
}

// Has our server dealt with the request? A proxy or a hotel's log-in page answers too, with any status.
const isAnswer = ({ status, headers }) => headers.has("X-Scorekeeper") && status < 500 && status !== 429;
const serverWords = (reply) => reply.html.querySelector("[data-status]")?.textContent ?? "";

// This page's path and query. For a form's answer, that is where the form went.
const ownAddress = () => document.documentElement.dataset.postedTo ?? location.pathname + location.search;

function read(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.append(button.name, button.value);
  const url = button?.getAttribute("formaction") || form.getAttribute("action") || ownAddress();
  return { url, body };
}

const isSaved = ({ headers }) => headers.has("HX-Redirect") || headers.has("X-Entry");

const boardOf = ({ url }) => url.match(/.*?\/g\/[\w-]+/)[0];

// Goes where a saved form leads. What the outbox can send is answered with the scoreboard's news.
function follow(reply, url) {
  const next = new URL(reply.headers.get("HX-Redirect") ?? boardOf({ url }), location.href);
  const samePage = next.pathname === location.pathname && next.search === location.search;
  document.dispatchEvent(new Event("form:saved"));
  if (!samePage || !next.hash) return location.assign(next);
  // Only a fragment differs, which loads nothing. A reload might post this page's form again.
  history.replaceState(null, "", "?");
  location.replace(next);
}

// Shows an answer that is a whole page, with a fault or a question. It needs a page load of its own,
// or its scripts would not run, so answer.js takes it from here. False if it cannot be handed over.
function showPage({ text, headers }, url) {
  const isSecret = headers.get("Cache-Control") === "no-store";
  try {
    sessionStorage.answer = JSON.stringify({ html: text, postedTo: url, postedFrom: location.href, isSecret });
  } catch {
    return false;
  }
  // Each has an address of its own, and so its own place in the history.
  location.assign(`${settings().root}/answer?${Date.now()}`);
  return true;
}

export { request, freshToken, post, isAnswer, isSaved, serverWords, ownAddress, read, boardOf, follow, showPage };
