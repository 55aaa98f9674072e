// Asks the server, tells its answers from anyone else's, and goes where they lead.

const settings = document.getElementById("outbox").dataset;

// A request that hangs must not stall the next, and nor must its body. `heldMs` is how long the
// server may wait before it answers.
async function request(url, body, { stop = new AbortController(), heldMs = 0 } = {}) {
  const limit = setTimeout(() => stop.abort(), Number(settings.timeout) + heldMs);
  const holder = document.createElement("template");
  try {
    const headers = { "HX-Request": "true", "X-Shape": document.getElementById("board")?.dataset.shape ?? "" };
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

const freshToken = () => request(settings.csrf);

async function post(url, body) {
  const reply = await request(url, body);
  if (!reply.headers.has("X-Refused")) return reply;
  const token = await freshToken();
  if (token.status !== 200) return token;
  body.set("csrf_token", token.text);
  return request(url, body);
}

// A hotel's log-in page answers too, but has none of our headers.
const isAnswer = ({ status, headers }) => (status < 400 ? headers.has("X-Robots-Tag") : status < 500 && status !== 429);
const serverWords = (reply) => reply.html.querySelector("[data-status]")?.textContent ?? "";

function read(form, button) {
  const body = new URLSearchParams(new FormData(form));
  if (button?.name) body.append(button.name, button.value);
  const url = button?.getAttribute("formaction") || form.getAttribute("action") || location.pathname + location.search;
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

// The answer is a page, with a fault or a question. Nothing was saved, so the browser asks again.
function showPage(url, body, enctype) {
  const form = Object.assign(document.createElement("form"), { method: "post", action: url, enctype, hidden: true });
  for (const [name, value] of body) form.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  HTMLFormElement.prototype.submit.call(document.body.appendChild(form));
}

export { request, freshToken, post, isAnswer, isSaved, serverWords, read, boardOf, follow, showPage };
