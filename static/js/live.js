// Keeps #board up to date, and says so when it cannot. `live` is shared with the outbox.
const live = (() => {
  const PAUSE = 1500;
  const PATIENCE = 8000;
  const [lost, refused] = document.querySelectorAll("#contact p");
  const board = () => document.getElementById("board");
  const emit = (name) => document.dispatchEvent(new Event(name));
  let timer, asking, shown = 0;

  function parse(html) {
    const holder = document.createElement("template");
    holder.innerHTML = html;
    // A template parses as if scripts were off.
    for (const unwanted of holder.content.querySelectorAll("noscript")) unwanted.remove();
    return holder.content;
  }

  // A request that hangs must not stall the next, and nor must its body.
  async function ask(url, options) {
    const stop = new AbortController();
    const limit = setTimeout(() => stop.abort(), PATIENCE);
    try {
      const headers = { "HX-Request": "true" };
      const reply = await fetch(url, { headers, signal: stop.signal, ...options });
      return { status: reply.status, headers: reply.headers, text: await reply.text() };
    } catch {
      return { status: 0, headers: new Headers(), text: "" };
    } finally {
      clearTimeout(limit);
    }
  }

  function swap(old, next) {
    if (old && !old.isEqualNode(next)) {
      htmx.swap(old, next.outerHTML, { swapStyle: "outerHTML", settleDelay: 0, swapDelay: 0 });
    }
  }

  function show(html) {
    const old = board();
    const next = parse(html).getElementById("board");
    if (!next) return false;
    const news = next.dataset.version !== old.dataset.version;
    const hadFocus = old.contains(document.activeElement);
    shown += 1;
    // While the fields stay the same they are left alone, with the caret and the keyboard.
    if (next.dataset.shape && next.dataset.shape === old.dataset.shape) {
      for (const part of next.querySelectorAll("[data-live]")) {
        swap(document.getElementById(part.id), part);
      }
      Object.assign(old.dataset, next.dataset);
    } else {
      const across = old.querySelector("[role=region]")?.scrollLeft;
      swap(old, next);
      if (across) board().querySelector("[role=region]").scrollLeft = across;
    }
    if (hadFocus && document.activeElement === document.body) board().focus({ preventScroll: true });
    if (news) {
      const said = [...board().querySelectorAll("[data-announce]")];
      document.getElementById("announcer").textContent = said.map((p) => p.textContent).join(" ");
    }
    emit("board:shown");
    return true;
  }

  function contact(held) {
    lost.hidden = held;
    document.body.classList.toggle("offline", !held);
  }

  async function poll() {
    clearTimeout(timer);
    if (document.hidden || asking) return;
    asking = true;
    const { poll: url, pulse, page } = board().dataset;
    const before = shown;
    let reply = await ask(`${url}?pulse=${pulse}${page === undefined ? "" : "&bare"}`);
    if (reply.status === 200 && page !== undefined) reply = await ask(location.href);
    asking = false;
    timer = setTimeout(poll, PAUSE);

    // A save that came back meanwhile is newer. A hotel's log-in page is not ours at all.
    const ours = reply.status === 204 || (reply.status === 200 && (shown > before || show(reply.text)));
    const shut = reply.status === 403 || reply.status === 404;
    const why = shut ? parse(reply.text).textContent : "";
    if (refused.textContent !== why) refused.textContent = why;
    refused.hidden = !shut;
    contact(ours || shut);
    if (ours || shut) emit("contact");
  }

  document.addEventListener("visibilitychange", poll);
  addEventListener("online", poll);
  addEventListener("offline", () => contact(false));
  addEventListener("pageshow", poll);
  return { ask, show, parse, contact, board };
})();
