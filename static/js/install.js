// Under HTTPS only: keeps a copy of the scoreboard to open offline, and keeps the screen awake.
(() => {
  const path = location.pathname;
  const workers = navigator.serviceWorker;

  if (workers) {
    const tell = (message) => workers.ready.then(({ active }) => active.postMessage(message));
    // A private window may refuse. The app works without it.
    workers.register("/service-worker.js").then(() => tell({ path }), () => {});

    // The scoreboard changes in place, and the copy must follow it.
    const pulse = () => document.querySelector("[data-pulse]")?.dataset.pulse;
    let kept = pulse();
    if (/^\/g\/[\w-]+$/.test(path)) {
      new MutationObserver(() => {
        if (pulse() === kept) return;
        kept = pulse();
        tell({ path, changed: true });
      }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-pulse"] });
    }
  }

  if (navigator.wakeLock && path.startsWith("/g/")) {
    let lock;
    const stayAwake = () => {
      if (lock || document.hidden) return;
      const lost = () => (lock = null);
      lock = navigator.wakeLock.request("screen").then((held) => (held.onrelease = lost), lost);
    };
    stayAwake();
    // The lock is dropped whenever the page is hidden, and Safari grants it only after a tap.
    document.addEventListener("visibilitychange", stayAwake);
    document.addEventListener("click", stayAwake);
  }
})();
