// Gets this release onto the phone, and decides when it takes over from another.
import { download, FIRST, LATER, missing } from "./download.js";
import { stageAfter } from "./home.js";
import { progress, tell } from "./progress.js";
import release from "./release.js";
import * as storage from "./storage.js";

// How long a save may belong to a game in play, when Python has not said.
const UNSURE_FOR_MS = 3_600_000;
const LOOK_AGAIN_MS = 60_000;
let lookedAt = 0;

// A worker that waits takes over whenever the last tab closes, which can be between two hands. So
// during a game the install fails instead. The browser tries again, and the files are then here.
export async function install() {
  if (!registration.active) return;
  if ((await storage.state()).schema > release.schema) throw new Error("The games are from a newer version");
  if (!(await storage.isStuck())) {
    await download([...FIRST, ...LATER]);
    const { playedUntil, changedAt } = await storage.opening();
    if (Date.now() < (playedUntil ?? changedAt + UNSURE_FOR_MS)) throw new Error("A game is in play");
  }
  await skipWaiting();
}

// This release cannot run, so any other that the host has may take over at once.
export async function giveWay() {
  await storage.setStuck(true).catch(() => {});
  registration.update().catch(() => {});
}

// Lets callers share one run of `work`.
function shared(work) {
  let underWay;
  return () => (underWay ??= work().finally(() => (underWay = null)));
}

export const fetchFirst = shared(async () => {
  try {
    if (!(await missing(FIRST)).length) return;
    await download(FIRST, (done, total) => {
      tell({ stage: "downloading", done: done + release.workerSize, total: total + release.workerSize });
    });
  } catch (error) {
    tell({ stage: stageAfter(error) });
    // The host may have a new build, and no longer these files.
    await giveWay();
    throw error;
  }
  await storage.setStuck(false).catch(() => {});
  tell({ stage: "", playable: true });
});

export const fetchLater = shared(async () => {
  try {
    await download(LATER, (done, total) => tell({ done, total }));
  } catch (error) {
    // Likewise. But games can go on, and a refused install fetches the whole worker each time.
    if (Date.now() > lookedAt + LOOK_AGAIN_MS) registration.update().then(() => (lookedAt = Date.now()), () => {});
    throw error;
  }
  tell({ complete: true });
});

// The same, for a request that cannot be answered without it.
export async function waitForLater() {
  const { stage } = progress;
  if ((await missing(LATER)).length) tell({ stage: "downloading", total: 0 });
  try {
    await fetchLater();
  } catch (error) {
    // Running, Python says itself what is missing.
    tell({ stage: progress.running ? "" : stageAfter(error) });
    throw error;
  }
  tell({ stage: progress.running ? "" : stage });
}
