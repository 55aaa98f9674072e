// Fetches what #hand needs only once a hand is begun: htmx for the preview, and any card picker. So
// they are no part of the first load, and are there when the Wi-Fi is not.
const laterScripts = (() => {
  const fetched = new Map();

  function fetchOne(src) {
    if (!fetched.has(src)) {
      fetched.set(src, new Promise((onload) => {
        const onerror = () => onload(fetched.delete(src));
        document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
      }).then(keypad.refresh));
    }
    return fetched.get(src);
  }

  async function fetchAll() {
    await Promise.all(handForm.form().dataset.scripts.split(" ").map(fetchOne));
    if (window.htmx) await window.cardPicker?.ready();
  }

  for (const event of ["focusin", "input"]) {
    handForm.on(event, ":is(.typed, select, [type=radio]:checked)", () => document.body.matches(".offline") || fetchAll());
  }
  return { fetch: fetchAll };
})();
