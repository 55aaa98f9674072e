// What the worker is doing, told to every open page. pocket.js shows it.
import { NAME } from "./home.js";

const pages = new BroadcastChannel(NAME);

// `stage` is what a request would now wait for: "downloading" (`done` of `total` bytes), "starting"
// or "". Or it is why a request cannot be answered: "interrupted", "full", "newer" or "failed".
// `playable` and `complete` say whether the first download and the later one are on the phone.
export const progress = { stage: "", done: 0, total: 0, cause: "", running: false, playable: false, complete: false };

export const tell = (news) => pages.postMessage(Object.assign(progress, news));
