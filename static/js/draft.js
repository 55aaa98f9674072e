// What this phone has typed into #hand. It outlives a reload, a visit elsewhere and a live update.
// The form shows that, over what the server gave: other players' reports, or the saved hand.
const draft = (() => {
  const FIELD = /^(lead|way|[ts]\d+)$/;
  const board = () => document.getElementById("board")?.dataset;
  const name = `draft:${keypad.form()?.dataset.draft ?? document.getElementById("outbox").dataset.game}`;
  // An abandoned correction should not come back another day.
  const shelf = () => (board() ? localStorage : sessionStorage);
  let mine = {}, seen = null, givenWas = {}, ahead = false;

  try {
    ({ mine, seen } = JSON.parse(shelf()[name]));
  } catch {
    // There is none, or storage is off and the draft lasts as long as the page.
  }

  function keep() {
    if (!Object.keys(mine).length) seen = null;
    try {
      seen === null ? shelf().removeItem(name) : (shelf()[name] = JSON.stringify({ mine, seen }));
    } catch {
      // As above.
    }
  }

  const typed = () => Object.entries(mine).some(([key, value]) => /^[ts]\d/.test(key) && value);
  const overtaken = () => seen !== null && !ahead && Number(board()?.lastHand) > seen;
  const given = () => (ahead || overtaken() ? {} : JSON.parse(document.getElementById("given").value));

  function paint() {
    const form = keypad.form();
    if (!form) return;
    if (overtaken()) {
      // Another phone saved this hand. The reports that were shown are part of our version.
      mine = typed() ? { ...givenWas, ...mine } : {};
      keep();
    }
    const values = { ...(givenWas = given()), ...mine };
    for (const spare of form.querySelectorAll(".spare")) spare.remove();
    for (const control of form.elements) {
      if (!FIELD.test(control.name)) continue;
      const value = values[control.name] ?? "";
      if (control.type === "radio") control.checked = control.value === value;
      else if (control.value !== value) control.value = value;
    }
    // A figure whose player has just gone out is still sent, so that nothing typed is lost.
    const sent = new FormData(form);
    for (const [key, value] of Object.entries(mine)) {
      if (!value || sent.has(key)) continue;
      const spare = { type: "hidden", name: key, value, className: "spare" };
      form.append(Object.assign(document.createElement("input"), spare));
    }
    const stale = document.getElementById("stale");
    if (stale) stale.hidden = !overtaken();
    keypad.refresh();
  }

  function clear() {
    mine = {};
    keep();
    for (const fault of document.querySelectorAll("#hand .fault")) fault.replaceChildren();
    for (const field of document.querySelectorAll("#hand .typed")) field.removeAttribute("aria-invalid");
    paint();
    keypad.rest();
  }

  document.addEventListener("input", ({ target }) => {
    if (target.form?.id !== "hand" || !FIELD.test(target.name)) return;
    seen ??= Number(board()?.version ?? 0);
    mine[target.name] = target.value;
    keep();
  });
  document.addEventListener("hand:clear", clear);
  document.addEventListener("board:shown", paint);
  // A page with no outbox posts the form itself, and the server shows it again if it is refused.
  document.addEventListener("submit", ({ target }) => {
    if (target.id !== "hand" || board()) return;
    mine = {};
    keep();
  });

  paint();
  if (keypad.form()?.dataset.open) keypad.open(keypad.form().dataset.open);
  else if (keypad.form() && seen !== null) keypad.open();

  return {
    clear,
    seen: () => seen ?? Number(board().version),
    // The outbox holds the hand now, so a reload must not bring it back a second time.
    handOver() {
      const was = { mine: { ...mine }, seen };
      mine = {};
      keep();
      return () => {
        ({ mine, seen } = was);
        keep();
        paint();
      };
    },
    // Our own hand was saved as this entry, and what is typed now comes after it.
    follow(entry) {
      if (seen === null) return;
      seen = Math.max(seen, entry);
      keep();
    },
    // While hands wait in the outbox, the board and its reports are for an earlier hand.
    setAhead(value) {
      if (ahead === value) return;
      ahead = value;
      paint();
    },
  };
})();
