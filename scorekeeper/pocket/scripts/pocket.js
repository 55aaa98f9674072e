// On every page of the pocket edition: keeps the worker awake, shows each wait, and offers to install.
import { hasWorker, HOME, NAME } from "./home.js";

const AWAKE_MS = 5000;
// A wait that is over sooner would only flash.
const NOTICED_MS = 400;
// A browser may hang or kill the worker as Python starts, and then it cannot say so.
const TOO_LONG_MS = 30_000;
const TROUBLES = ["interrupted", "full", "unable", "newer", "failed", "slow"];
const workers = navigator.serviceWorker;
const isHome = !!document.getElementById("on-this-phone");
const panel = document.getElementById("progress");
const bar = panel.querySelector("progress");
const megabytes = new Intl.NumberFormat(document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
const each = (selector, change) => document.querySelectorAll(selector).forEach(change);
const showNote = (name, shown) => each(`[data-pocket=${name}]`, (note) => (note.hidden = !shown));

// As the worker's progress.js describes it.
let progress = { stage: "" };
let onRunning, onTrouble, timer, slowTimer, hasWaited = false;
const running = new Promise((resolve) => (onRunning = resolve));
const trouble = new Promise((resolve) => (onTrouble = resolve));
const requests = new Set();

function show(news) {
  const { stage, done, total, cause, playable, complete } = (progress = { ...progress, ...news });
  const isTrouble = TROUBLES.includes(stage), isCounted = total > 0 && ["downloading", "interrupted", "full"].includes(stage);
  each("[data-stage]", (part) => (part.hidden = !part.dataset.stage.split(" ").includes(stage || "none")));
  each("[data-cause]", (part) => (part.textContent = cause));
  panel.classList.toggle("waited", hasWaited);
  panel.classList.toggle("trouble", isTrouble);
  panel.classList.toggle("downloading", stage === "downloading");
  panel.querySelector("[data-said]").hidden = !hasWaited && !isTrouble;
  panel.querySelector("[data-figures]").hidden = !isCounted;
  bar.hidden = isTrouble && !isCounted;
  if (isCounted) {
    Object.assign(bar, { max: total, value: done });
    panel.querySelector("[data-done]").textContent = megabytes.format(done / 1e6);
    panel.querySelector("[data-total]").textContent = megabytes.format(total / 1e6);
  } else {
    bar.removeAttribute("value");
  }
  showNote("complete", playable && complete);
  showNote("incomplete", playable && !complete);
  if (progress.running) onRunning();
  if (isTrouble) onTrouble();
}

new BroadcastChannel(NAME).onmessage = ({ data }) => {
  if (!hasWorker()) return;
  if (data.stage === "starting") {
    slowTimer ??= setTimeout(() => show({ stage: "slow" }), TOO_LONG_MS);
    // It keeps trying, and the offer must not come and go under a finger.
    if (["newer", "failed", "slow"].includes(progress.stage)) return;
  } else if (data.running || data.stage) {
    slowTimer = clearTimeout(slowTimer);
  }
  show(data);
};
document.getElementById("try-again").addEventListener("click", async ({ currentTarget: button }) => {
  button.disabled = true;
  await fetch(`${HOME}pocket/try-again`).catch(() => {});
  button.disabled = false;
});

// Someone waits while a form, a link or a file is busy, or htmx has a request out.
function watchForWaits() {
  if (requests.size || document.querySelector("[aria-busy=true]")) {
    timer ??= setTimeout(() => ((hasWaited = true), show({})), NOTICED_MS);
  } else if (timer) {
    clearTimeout(timer);
    [timer, hasWaited] = [null, false];
    show({});
  }
}
new MutationObserver(watchForWaits).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-busy"] });
document.addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
  requests.add(xhr);
  xhr.addEventListener("loadend", () => (requests.delete(xhr), watchForWaits()));
  watchForWaits();
});
// On the window, so that the page's own scripts have had the tap first.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download], [target])");
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const staysOnThePage = link.hash && link.pathname === location.pathname && link.search === location.search;
  if (link.origin === location.origin && !staysOnThePage) link.setAttribute("aria-busy", "true");
});
addEventListener("pagehide", () => each("a[aria-busy]:not([download])", (link) => link.removeAttribute("aria-busy")));
watchForWaits();

// Python starts at the first call, so it is usually up by the time that a hand has been typed. Home
// leaves it resting: while it starts, the worker could not hand over New game.
function wake() {
  if (!document.hidden && hasWorker()) fetch(`${HOME}pocket/awake${isHome ? "?resting" : ""}`).catch(() => {});
}
for (const event of ["pageshow", "online"]) addEventListener(event, wake);
document.addEventListener("visibilitychange", wake);
workers?.addEventListener("controllerchange", wake);
setInterval(wake, AWAKE_MS);

showNote("iphone", navigator.standalone === false);
addEventListener("beforeinstallprompt", (offer) => {
  showNote("install", true);
  document.querySelector("[data-pocket=install]")?.addEventListener("click", () => {
    showNote("install", false);
    offer.prompt();
  });
});

if (isHome && hasWorker()) workers.ready.then((registration) => registration.update()).catch(() => {});

export { show, running, trouble };
