// Keeps the last scoreboard and the rulebook, to open when there is no network. The network is
// always tried first, and writes and polls are never touched: the page queues its own hands.
const PAGES = "pages-1";
const FILES = "files-1";
const OFFLINE = "/offline";
const BOARD = /^\/g\/[\w-]+$/;
const RULEBOOK = /^\/(g\/[\w-]+\/rules|rules\/\w+)$/;
// Bad Wi-Fi more often hangs than fails.
const PATIENCE_MS = 4000;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(takeOver()));

addEventListener("message", (event) => {
  const { path, changed } = event.data;
  event.waitUntil((changed ? keep(path) : keepAround(path)).catch(() => {}));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || url.origin !== location.origin) return;
  if (url.pathname.startsWith("/static/")) event.respondWith(file(request));
  else if (request.mode === "navigate") event.respondWith(page(request, url.pathname));
});

async function takeOver() {
  for (const name of await caches.keys()) {
    if (name !== PAGES && name !== FILES) await caches.delete(name);
  }
  await clients.claim();
}

async function file(request) {
  const files = await caches.open(FILES);
  const kept = await files.match(request, { ignoreVary: true });
  if (kept) return kept;
  const anyVersion = { ignoreSearch: true, ignoreVary: true };
  let response;
  try {
    response = await fetch(request);
  } catch {
    return (await files.match(request, anyVersion)) ?? Response.error();
  }
  if (response.headers.get("Cache-Control")?.includes("immutable")) {
    // A phone with no room left still gets its file.
    await files
      .delete(request, anyVersion)
      .then(() => files.put(request, response.clone()))
      .catch(() => {});
  }
  return response;
}

async function page(request, path) {
  const fetched = fetch(request).catch(() => null);
  const spare = await spareFor(path).catch(() => null);
  const tired = new Promise((resolve) => spare && setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fetched, tired]);
  if (response?.status === 404 && BOARD.test(path)) await forget((kept) => kept.startsWith(path));
  // A proxy answers 502 to 504 for a server that is down.
  if (response && !(spare && response.status >= 502)) return response;
  return spare ?? (await stored(OFFLINE)) ?? Response.error();
}

async function spareFor(path) {
  if (path !== "/") return BOARD.test(path) || RULEBOOK.test(path) ? stored(path) : null;
  const board = (await storedPaths()).find((kept) => BOARD.test(kept));
  return board && Response.redirect(board);
}

// A page has loaded: keep what its reader would want if the network went now.
async function keepAround(path) {
  if (BOARD.test(path) && (await keep(path))) {
    await forget((kept) => kept.startsWith("/g/") && !kept.startsWith(path));
    await keep(`${path}/rules`);
  }
  const before = await (await stored(OFFLINE))?.text();
  const offline = await keep(OFFLINE);
  // The general rulebooks are fetched again only when the language or the release has changed.
  for (const [, rulebook] of offline.matchAll(/href="(\/rules\/\w+)"/g)) {
    if (offline !== before || !(await stored(rulebook))) await keep(rulebook);
  }
}

// Store a fresh copy of a page with the files that it names, and give back its text.
async function keep(path) {
  const response = await fetch(path);
  if (response.status === 404) await forget((kept) => kept.startsWith(path));
  if (!response.ok || response.redirected) return "";
  const html = await response.clone().text();
  const named = new Set(html.match(/\/static\/[\w./-]+\?v=\w+/g));
  await Promise.all([...named].map((url) => file(new Request(url))));
  await (await caches.open(PAGES)).put(path, response);
  return html;
}

function stored(path) {
  return caches.match(path, { cacheName: PAGES, ignoreVary: true });
}

async function storedPaths() {
  const requests = await (await caches.open(PAGES)).keys();
  return requests.map((request) => new URL(request.url).pathname);
}

async function forget(isUnwanted) {
  const pages = await caches.open(PAGES);
  for (const path of (await storedPaths()).filter(isUnwanted)) {
    await pages.delete(path, { ignoreVary: true });
  }
}
