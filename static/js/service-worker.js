// Keeps the last scoreboard and the rulebook, to open when there is no network. The network is
// always tried first, and writes and polls are never touched: the page queues its own hands.
const ROOT = new URL(registration.scope).pathname.slice(0, -1);
// Other apps may share the host, and its caches.
const PAGES = `pages-1${ROOT}`;
const FILES = `files-1${ROOT}`;
const OFFLINE = `${ROOT}/offline`;
const BOARD = /\/g\/[\w-]+$/;
const RULEBOOK = /\/(g\/[\w-]+\/rules|rules\/\w+)$/;
// Bad Wi-Fi more often hangs than fails.
const NETWORK_TIMEOUT_MS = 4000;

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("message", (event) => {
  const { path, changed } = event.data;
  event.waitUntil((changed ? keep(path) : keepAround(path)).catch(() => {}));
});

addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET" || url.origin !== location.origin) return;
  if (url.pathname.startsWith(`${ROOT}/static/`)) event.respondWith(file(request));
  else if (request.mode === "navigate") event.respondWith(page(request, url.pathname));
});

// A script's version is a folder in its path, and any other file's is in its query.
const unversioned = ({ url }) => new URL(url).pathname.replace(/(\/static\/js\/)\w+\//, "$1");

async function file(request) {
  const files = await caches.open(FILES);
  const kept = await files.match(request, { ignoreVary: true });
  if (kept) return kept;
  const others = (await files.keys()).filter((other) => unversioned(other) === unversioned(request));
  let response;
  try {
    response = await fetch(request);
  } catch {
    const other = others[0] && (await files.match(others[0], { ignoreVary: true }));
    // Without its own address, from which a module would import a second copy of each other one.
    return other ? new Response(other.body, other) : Response.error();
  }
  if (response.headers.get("Cache-Control")?.includes("immutable")) {
    // A phone with no room left still gets its file.
    await Promise.all(others.map((other) => files.delete(other, { ignoreVary: true })))
      .then(() => files.put(request, response.clone()))
      .catch(() => {});
  }
  return response;
}

async function page(request, path) {
  const fetched = fetch(request).catch(() => null);
  // What is kept under a general rulebook's path is the default rules, and must not pass for others.
  const otherRules = !path.includes("/g/") && /[?&](rules|preset)=/.test(request.url);
  const cached = otherRules ? null : await cachedFor(path).catch(() => null);
  const timedOut = new Promise((resolve) => cached && setTimeout(resolve, NETWORK_TIMEOUT_MS));
  const response = await Promise.race([fetched, timedOut]);
  if (response?.status === 404 && BOARD.test(path)) await forget((kept) => kept.startsWith(path));
  // A proxy answers 502 to 504 for a server that is down.
  if (response && !(cached && response.status >= 502)) return response;
  return cached ?? (await stored(OFFLINE)) ?? Response.error();
}

async function cachedFor(path) {
  // The way to a game's rules leads through its referee, who needs the server.
  const rules = path.replace(/(\/g\/[\w-]+)\/referee$/, "$1/rules");
  if (rules !== path) return (await stored(rules)) && Response.redirect(rules);
  if (path !== `${ROOT}/`) return BOARD.test(path) || RULEBOOK.test(path) ? stored(path) : null;
  const board = (await storedPaths()).find((kept) => BOARD.test(kept));
  return board && Response.redirect(board);
}

// A page has loaded: keep what its reader would want if the network went now.
async function keepAround(path) {
  // Deleting a game or a table ends on some other page, and the copy must go too.
  const board = (await storedPaths()).find((kept) => BOARD.test(kept));
  if (board && !path.startsWith(board) && !BOARD.test(path)) await keep(board);
  if (BOARD.test(path) && (await keep(path))) {
    await forget((kept) => kept.startsWith(`${ROOT}/g/`) && !kept.startsWith(path));
    await keep(`${path}/rules`);
  }
  const before = await (await stored(OFFLINE))?.text();
  const offline = await keep(OFFLINE);
  // The general rulebooks are fetched again only when the language or the release has changed.
  for (const [, rulebook] of offline.matchAll(/href="([^"]*\/rules\/\w+)"/g)) {
    if (offline !== before || !(await stored(rulebook))) await keep(rulebook);
  }
}

// Store a fresh copy of a page with the files that it names, and give back its text.
async function keep(path) {
  const response = await fetch(path);
  if (response.status === 404) await forget((kept) => kept.startsWith(path));
  if (!response.ok || response.redirected) return "";
  const html = await response.clone().text();
  const named = new Set(html.match(/[\w./~-]*\/static\/(js\/[\w./-]+|[\w./-]+\?v=\w+)/g));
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
