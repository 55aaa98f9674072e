// Where the outbox is kept: one value in IndexedDB, which is on the disk before a change is reported
// done. localStorage would not do, since a browser writes it seconds late and a kill loses that.

// A server and its pocket edition share a host name, and so this storage.
const NAME = `outbox${document.getElementById("outbox").dataset.root}`;
// `games` has each game's items. `taken` has the keys of the latest, even once they are sent.
const EMPTY = { games: {}, taken: [] };
const otherTabs = new BroadcastChannel(NAME);
// Edits that the browser has refused to store hold in this page, and go with the next one.
let state = EMPTY, unstored = [], turn = Promise.resolve();

// A connection is not kept: Safari drops those of a page that sleeps.
function transact(edits) {
  return new Promise((done, fail) => {
    const opening = indexedDB.open(NAME);
    opening.onerror = fail;
    opening.onupgradeneeded = () => opening.result.createObjectStore(NAME);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(NAME, edits.length ? "readwrite" : "readonly", { durability: "strict" });
      const store = transaction.objectStore(NAME);
      let next;
      store.get(0).onsuccess = ({ target }) => {
        next = edits.reduce((value, edit) => edit(value), target.result ?? EMPTY);
        if (edits.length) store.put(next, 0);
      };
      transaction.oncomplete = () => done(next);
      transaction.onabort = fail;
      opening.result.close();
    };
  });
}

// Applies any edits to what is stored now, which another tab may have changed. An edit is a
// function from one state to the next.
function change(...edits) {
  return (turn = turn.then(async () => {
    const all = [...unstored, ...edits];
    try {
      [state, unstored] = [await transact(all), []];
      if (edits.length) otherTabs.postMessage(0);
    } catch {
      [state, unstored] = [edits.reduce((value, edit) => edit(value), state), all];
    }
    document.dispatchEvent(new Event("outbox:changed"));
  }));
}

otherTabs.onmessage = () => change();

const settled = () => turn;
const isKept = () => !unstored.length;

export { NAME, state, change, settled, isKept };
