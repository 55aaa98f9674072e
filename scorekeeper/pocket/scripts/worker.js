// The service worker stands where the server would. Every tab shares it, so there is one writer.
import { download, dropOtherReleases, FIRST, HOME, LATER, missing, read } from "./download.js";
import { startEngine } from "./engine.js";
import release from "./release.js";
import * as storage from "./storage.js";

// Long enough for the page to have its answer first.
const DRAW_AFTER_MS = 200;
const UNSURE_FOR_MS = 3_600_000;
let runtime, starting, running = false, fetchingLater;

export function serve(pyodide) {
  runtime = pyodide;
  addEventListener("install", (event) => event.waitUntil(install()));
  addEventListener("activate", (event) => event.waitUntil(dropOtherReleases()));
  addEventListener("fetch", (event) => {
    const url = new URL(event.request.url);
    if (!url.href.startsWith(HOME.href) || url.href.startsWith(`${HOME}licences/`)) return;
    event.respondWith(respond(event, url.pathname.slice(HOME.pathname.length - 1), url.search));
  });
}

// A worker that waits takes over whenever the last tab closes, which can be between two hands. So
// during a game the install fails instead. The browser tries again, and the files are then here.
async function install() {
  if (!registration.active) return download(FIRST);
  await download([...FIRST, ...LATER]);
  const { inPlayUntil, savedAt } = await storage.opening();
  if (Date.now() < (inPlayUntil ?? savedAt + UNSURE_FOR_MS)) throw new Error("A game is in play");
  await skipWaiting();
}

function engine() {
  starting ??= startEngine(runtime).then((started) => {
    running = true;
    performance.mark("app:up");
    return started;
  });
  return starting;
}

async function respond(event, path, query) {
  const { request } = event;
  if (release.static[path]) return read(release.static[path]);
  if (path === "/pocket/awake") return stayAwake(event);
  if (path === "/index.html") return Response.redirect(HOME);
  const sentOn = path === "/" && new URLSearchParams(query).get("open");
  if (sentOn) return Response.redirect(new URL(`.${sentOn}`, HOME));
  const opens = request.mode === "navigate" && request.method === "GET";
  const kept = opens && !running && (await keptPage(path + query, request.referrer).catch(() => null));
  if (kept) return kept;
  const sent = {
    path: path + query,
    method: request.method,
    headers: { ...Object.fromEntries(request.headers), ...languages(), referer: request.referrer },
    body: new Uint8Array(await request.arrayBuffer()),
  };
  try {
    // WebKit now and then crashes Python. A crash has stored nothing, so a second try is safe.
    const reply = await answer(sent).catch(() => answer(sent));
    event.waitUntil(drawOpening());
    return toResponse(reply);
  } catch (error) {
    return request.mode === "navigate" ? failurePage(error) : Response.error();
  }
}

async function answer(sent) {
  const started = engine();
  try {
    return await (await started).answer(sent);
  } catch (error) {
    console.error(error);
    // Flask answers for its own errors, so Python itself has failed. The next request starts anew.
    if (starting === started) [starting, running] = [null, false];
    throw error;
  }
}

// With pages at hand Python is not started: it would hold up their files. The page wakes it.
async function keptPage(path, referrer) {
  const fromOutside = path === "/" && !referrer.startsWith(HOME.href);
  let opening = await storage.opening();
  // Closed between a save and the drawing. Only Python knows which game to carry on.
  if (fromOutside && Date.now() < opening.savedAt + UNSURE_FOR_MS) {
    await (await engine()).drawOpening(languages());
    opening = await storage.opening();
  }
  if (opening.release !== release.id) return null;
  const reopened = fromOutside && Date.now() < opening.inPlayUntil;
  if (reopened && opening.carryOn) return Response.redirect(new URL(`.${opening.carryOn}`, HOME));
  return opening.pages[path] && toResponse(opening.pages[path]);
}

// A browser stops a worker that has been idle for half a minute, so a page in view keeps asking.
async function stayAwake(event) {
  const complete = !(await missing(LATER)).length;
  event.waitUntil(drawOpening());
  if (!complete) {
    fetchingLater ??= engine().then(() => download(LATER)).catch(() => {}).finally(() => (fetchingLater = null));
    event.waitUntil(fetchingLater);
  }
  // For the benchmark: when each step of the start was reached.
  const marks = performance.getEntriesByType("mark").map(({ name, startTime }) => [name, performance.timeOrigin + startTime]);
  return Response.json({ complete, marks });
}

// Without these pages, the next opening only waits for Python.
async function drawOpening() {
  try {
    const started = await engine();
    await new Promise((resolve) => setTimeout(resolve, DRAW_AFTER_MS));
    await started.drawOpening(languages());
  } catch (error) {
    console.warn(error);
  }
}

// A worker is not shown this header.
const languages = () => ({ "accept-language": navigator.languages.join(",") });

function toResponse({ status, headers, body }) {
  const location = new Headers(headers).get("Location");
  if (location && status >= 300 && status < 400) return Response.redirect(new URL(location, HOME), status);
  return new Response([204, 304].includes(status) ? null : body, { status, headers });
}

function failurePage(error) {
  const cause = String(error.message || error).trim().split("\n").at(-1);
  const escaped = cause.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt()};`);
  const page = release.failurePage.replaceAll('="./', `="${HOME}`).replaceAll("<samp>", () => `<samp>${escaped}`);
  return new Response(page, { status: 500, headers: { "Content-Type": "text/html; charset=utf-8" } });
}
