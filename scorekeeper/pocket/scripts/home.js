// Where this copy of the app lives, and what its pages and its worker both need to know.
export const HOME = new URL("../../", import.meta.url);
// Of its cache, its store and its channel. Other apps, and other copies of this one, may share the host.
export const NAME = `scorekeeper-pocket:${HOME.pathname}`;

export const WORKER = `${HOME}service-worker.js`;
// Whether our worker has this page. A server that offers this edition has a worker of its own,
// which has the page at first.
export const hasWorker = () => navigator.serviceWorker?.controller?.scriptURL === WORKER;

// The stage, as progress.js lists them, at which this error leaves an install or a download.
export const stageAfter = ({ name }) => ({ QuotaExceededError: "full", SecurityError: "unable" })[name] ?? "interrupted";

// A path is an address below HOME, with its query, as Flask sees it.
export const addressOf = (path) => new URL(`.${path}`, HOME);
export const pathOf = ({ pathname, search }) => pathname.slice(HOME.pathname.length - 1) + search;

// A static host has no file for most addresses, so a link names its path in `?open=`.
export const linkTo = (url) => `${HOME}?${new URLSearchParams({ open: pathOf(url) })}${url.hash}`;
export const linkedPath = (url) => (url.pathname === HOME.pathname ? url.searchParams.get("open") : null);
