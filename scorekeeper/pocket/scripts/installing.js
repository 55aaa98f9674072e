// Installs the worker from the first page, which works meanwhile.
import { addressOf, hasWorker, HOME, linkedPath, linkTo, stageAfter, WORKER } from "./home.js";

const RETRY_MS = 5000;
const workers = navigator.serviceWorker;

async function installWorker() {
  // A browser without module workers never reads `type`, and fails as if the network had.
  let understood = false;
  const options = { get type() { return (understood = true), "module"; } };
  const registration = await workers.register(WORKER, options).catch((error) => {
    throw understood ? error : new DOMException("", "SecurityError");
  });
  const worker = registration.active ?? registration.waiting ?? registration.installing;
  while (worker.state !== "activated") {
    if (worker.state === "redundant") throw new TypeError("The worker was not installed");
    await new Promise((resolve) => worker.addEventListener("statechange", resolve, { once: true }));
  }
  // Also after a forced reload, which goes round a worker that is there already.
  worker.postMessage("claim");
}

function install(pocket) {
  installWorker().catch((error) => {
    const stage = stageAfter(error);
    pocket.show({ stage });
    if (stage !== "unable") setTimeout(install, RETRY_MS, pocket);
  });
}

// From now on the worker answers the page's own address, so Back and a reload can use it.
function takeOwnAddress() {
  const path = linkedPath(new URL(location));
  if (path && hasWorker()) history.replaceState(null, "", addressOf(path) + location.hash);
}

// Until the worker has the page, the host would get what it asks for, and has no such files.
function keepFromHost() {
  // On the window, so that the page's own scripts have had the link first.
  addEventListener("click", ({ target }) => {
    const link = target.closest("a[href]:not([href^='#'], [href*='/licences/'])");
    if (!hasWorker() && link?.href.startsWith(HOME.href) && !linkedPath(new URL(link))) link.href = linkTo(link);
  });
  addEventListener("submit", (event) => hasWorker() || event.preventDefault(), true);
}

// Call it before the page is written, which may show before its own scripts have run.
export function installBehindPage() {
  keepFromHost();
  workers?.addEventListener("controllerchange", takeOwnAddress);
  addEventListener("DOMContentLoaded", async () => {
    // Not at the top: it needs the page, which is written after this module has run.
    const pocket = await import("./pocket.js");
    if (!(workers && window.caches && window.WebAssembly)) return pocket.show({ stage: "unable" });
    pocket.show({ stage: "downloading" });
    install(pocket);
  });
}
