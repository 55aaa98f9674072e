// Keeps #board up to date, and says so when it cannot.
import * as server from "./server.js";

const POLL_INTERVAL_MS = 1500;
// How long the server may hold a poll open while it has no news.
const WAIT_SECONDS = 20;
const status = document.getElementById("contact");
const [lost, refused] = status.querySelectorAll("p");
const board = () => document.getElementById("board");
const emit = (name) => document.dispatchEvent(new Event(name));
let timer, currentPoll, timesShown = 0;

function swap(old, next) {
  if (old && !old.isEqualNode(next)) old.replaceWith(next);
}

function show(answer) {
  const old = board();
  const next = answer.getElementById("board");
  if (!next) return false;
  const sameFields = next.dataset.shape && next.dataset.shape === old.dataset.shape;
  // Parts alone, for fields that newer news has replaced meanwhile.
  if ("parts" in next.dataset && !sameFields) return true;
  // Parts are shared between phones, so their forms come without a token.
  for (const token of next.querySelectorAll("[name=csrf_token][value='']")) {
    token.value = old.querySelector("#hand [name=csrf_token]").value;
  }
  const news = next.dataset.version !== old.dataset.version;
  const focused = old.contains(document.activeElement) && document.activeElement;
  timesShown += 1;
  // While the fields stay the same they are left alone, with the caret and the keyboard.
  if (sameFields) {
    // A save and a poll both bring the same news. Drawn twice, it would stamp twice and lose a tap.
    const isKnown = !news && next.dataset.changeCount === old.dataset.changeCount;
    for (const part of isKnown ? [] : next.querySelectorAll("[data-live]")) {
      swap(document.getElementById(part.id), part);
    }
    Object.assign(old.dataset, next.dataset);
  } else {
    const across = old.querySelector("[role=region]")?.scrollLeft;
    swap(old, next);
    if (across) board().querySelector("[role=region]").scrollLeft = across;
  }
  if (focused && document.activeElement === document.body) {
    const [x, y] = [scrollX, scrollY];
    (document.getElementById(focused.id) ?? board()).focus({ preventScroll: true });
    scrollTo(x, y); // Android ignores preventScroll
  }
  if (news) {
    const said = [...board().querySelectorAll("[data-announce]")];
    document.getElementById("announcer").textContent = said.map((p) => p.textContent).join(" ");
  }
  emit("board:shown");
  return true;
}

function showContact(connected) {
  lost.hidden = connected;
  document.body.classList.toggle("offline", !connected);
}

function stop() {
  clearTimeout(timer);
  currentPoll?.stop.abort();
  currentPoll = null;
}

async function poll() {
  stop();
  if (document.hidden) return;
  const thisPoll = (currentPoll = { started: Date.now(), timesShown, stop: new AbortController() });
  const { poll: url, changeCount, page, shape } = board().dataset;
  const wholePage = page !== undefined;
  // Without contact, even "nothing new" is wanted at once.
  const wait = lost.hidden ? WAIT_SECONDS : 0;
  const get = (address) => server.request(address, undefined, { stop: thisPoll.stop, heldMs: 1000 * wait });
  const query = new URLSearchParams({ pulse: changeCount, wait, ...(wholePage ? { bare: 1 } : { shape }) });
  let reply = await get(`${url}?${query}`);
  if (reply.status === 200 && wholePage && currentPoll === thisPoll) reply = await get(location.href);
  if (currentPoll !== thisPoll) return;

  // A new draw has replaced this game.
  if (reply.headers.has("HX-Redirect")) return emit("board:gone"), location.replace(reply.headers.get("HX-Redirect"));

  // A save that came back meanwhile is newer. A hotel's log-in page is not ours at all.
  const outdated = timesShown > thisPoll.timesShown;
  const ours = reply.status === 204 || (reply.status === 200 && (outdated || show(reply.html)));
  const denied = server.isAnswer(reply) && [403, 404].includes(reply.status);
  const why = denied ? reply.html.textContent : "";
  if (refused.textContent !== why) refused.textContent = why;
  refused.hidden = !denied;
  showContact(ours || denied);
  const news = ours && board().dataset.changeCount !== changeCount;
  timer = setTimeout(poll, news ? 0 : thisPoll.started + POLL_INTERVAL_MS - Date.now());
  if (denied && reply.status === 404) emit("board:gone");
  if (ours || denied) emit("contact");
}

// A poll that is held open would not notice for a long while, so it is given up.
function contact(connected) {
  showContact(connected);
  if (connected) return;
  stop();
  timer = setTimeout(poll, POLL_INTERVAL_MS);
}

document.addEventListener("visibilitychange", poll);
addEventListener("online", poll);
// With the whole app in the phone, flight mode is no loss.
addEventListener("offline", () => ("onePhone" in status.dataset ? poll() : contact(false)));
addEventListener("pageshow", poll);

export { show, contact, board };
