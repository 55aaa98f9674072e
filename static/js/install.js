// Under HTTPS only: keeps a copy of the scoreboard to open offline.

function keepCopies(workers) {
  const path = location.pathname;
  const tell = (message) => workers.ready.then(({ active }) => active.postMessage(message));
  // A private window may refuse. The app works without it.
  workers.register(document.querySelector("script[data-worker]").dataset.worker).then(() => tell({ path }), () => {});

  // The scoreboard changes in place, and the copy must follow it.
  const changeCount = () => document.querySelector("[data-change-count]")?.dataset.changeCount;
  let kept = changeCount();
  if (/\/g\/[\w-]+$/.test(path)) {
    // A poll that finds the game gone has the copy dropped.
    document.addEventListener("board:gone", () => {
      if (kept === null) return;
      kept = null;
      tell({ path, changed: true });
    });
    new MutationObserver(() => {
      if (kept === null || changeCount() === kept) return;
      kept = changeCount();
      tell({ path, changed: true });
    }).observe(document.body, { subtree: true, childList: true, attributeFilter: ["data-change-count"] });
  }
}

if (navigator.serviceWorker) keepCopies(navigator.serviceWorker);
