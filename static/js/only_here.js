// On every page of the pocket edition: tells the app which copies have left the phone, and shows
// what has none while the browser may erase it.
import * as server from "./server.js";

const gameReceipt = document.querySelector("script[data-game-receipt]")?.dataset.gameReceipt;

async function checkStorage() {
  const persistent = await navigator.storage?.persisted?.().catch(() => false);
  document.documentElement.classList.toggle("erasable", !persistent);
}
checkStorage();
// Firefox asks its user, so this waits for Home and does not interrupt a game.
if (document.getElementById("on-this-phone")) navigator.storage?.persist?.().then(checkStorage, () => {});

async function redraw(list) {
  const fresh = (await server.request(location.href)).html.getElementById(list.id);
  if (!fresh) return;
  const focused = list.contains(document.activeElement) && document.activeElement.id;
  if (list.querySelector("details[open]")) fresh.querySelector("details")?.setAttribute("open", "");
  list.replaceWith(fresh);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

// If this fails the warning stays, which is the safe side. A scoreboard hears by its own poll.
async function record(receipt) {
  await server.post(receipt, new URLSearchParams());
  const list = document.getElementById("only-here");
  if (list) await redraw(list);
}
document.addEventListener("file:saved", ({ detail }) => detail.receipt && record(detail.receipt));
if (gameReceipt) document.addEventListener("game:sent", () => record(gameReceipt));
