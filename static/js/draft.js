// What this phone has typed into #hand. It outlives a reload, a visit elsewhere and a live update.
// The form shows that, over what the server gave: other players' reports, or the saved hand.
const draft = (() => {
  const FIELD = /^(lead|way|[ts]\d+)$/;
  const board = () => document.getElementById("board")?.dataset;
  const name = `draft:${keypad.form()?.dataset.draft ?? document.getElementById("outbox").dataset.game}`;
  // An abandoned correction should not come back another day.
  const shelf = () => (board() ? localStorage : sessionStorage);
  // `seen` is the game's version when typing began. `ahead`: hands wait in the outbox.
  let mine = {}, seen = null, givenWas = {}, ahead = false;

  function load() {
    try {
      ({ mine, seen } = JSON.parse(shelf()[name] ?? '{"mine": {}, "seen": null}'));
    } catch {
      // Storage is off, and the draft lasts as long as the page.
    }
    paint();
  }

  function keep() {
    if (!Object.keys(mine).length) seen = null;
    try {
      seen === null ? shelf().removeItem(name) : (shelf()[name] = JSON.stringify({ mine, seen }));
    } catch {
      // As above.
    }
  }

  const overtaken = () => seen !== null && !ahead && Number(board()?.lastHand) > seen;
  const given = () => JSON.parse((!ahead && !overtaken() && document.getElementById("given")?.value) || "{}");
  const figures = () => Object.keys(mine).filter((key) => /^[ts]\d/.test(key) && mine[key]);
  const isOwn = (key) => key.slice(1) === keypad.form()?.dataset.own;

  // Another phone has saved the hand that is being typed here.
  function catchUp() {
    const onlyOwn = figures().length ? figures().every(isOwn) : !mine.lead || !document.getElementById("save");
    // A player's own figure was for that hand alone. A whole hand keeps the reports that it showed.
    mine = onlyOwn ? {} : { ...givenWas, ...mine };
    keep();
  }

  function paint() {
    if (overtaken()) catchUp();
    const stale = document.getElementById("stale");
    if (stale) stale.hidden = !overtaken();
    const now = given();
    for (const key in now) if (mine[key] === "" && now[key] !== givenWas[key]) delete mine[key];
    givenWas = now;

    const form = keypad.form() ?? stale;
    if (!form) return;
    const values = { ...now, ...mine };
    for (const spare of form.querySelectorAll(".spare")) spare.remove();
    for (const control of form.elements) {
      if (!FIELD.test(control.name)) continue;
      const value = values[control.name] ?? "";
      if (control.type === "radio") control.checked = control.value === value;
      else if (control.value !== value) control.value = value;
    }
    // A figure whose field has just gone is still sent, so that nothing typed is lost.
    const sent = new FormData(form);
    for (const [key, value] of Object.entries(mine)) {
      if (!value || sent.has(key)) continue;
      const spare = { type: "hidden", name: key, value, className: "spare" };
      form.append(Object.assign(document.createElement("input"), spare));
    }
    keypad.refresh();
  }

  function settle() {
    paint();
    keypad.rest();
  }

  document.addEventListener("input", ({ target }) => {
    if (target.form?.id !== "hand" || !FIELD.test(target.name)) return;
    seen ??= Number(board()?.version ?? 0);
    mine[target.name] = target.type === "radio" && !target.checked ? "" : target.value;
    keep();
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-draft-renew]")) seen = Number(board().version);
    else if (target.closest("[data-draft-clear]")) mine = {};
    else return;
    keep();
    seen === null ? settle() : paint();
  });
  document.addEventListener("board:shown", paint);
  // Two tabs share one draft, or each would save the same hand.
  addEventListener("storage", ({ key }) => key === name && load());
  addEventListener("pageshow", ({ persisted }) => persisted && load());
  // A page with no outbox posts the form itself, and the server shows it again if it is refused.
  document.addEventListener("submit", ({ target }) => {
    if (target.id !== "hand" || board()) return;
    mine = {};
    keep();
  });

  load();
  if (keypad.form() && (seen !== null || keypad.form().dataset.open)) keypad.reopen(seen !== null);

  return {
    settle,
    seen: () => seen ?? Number(board().version),
    // The outbox holds it now, so a reload must not bring it back. The result takes it back.
    handOver(onlyOwn) {
      const was = { mine, seen };
      const others = onlyOwn && !figures().every(isOwn);
      mine = others ? Object.fromEntries(Object.entries(mine).filter(([key]) => !isOwn(key))) : {};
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
    setAhead(value) {
      if (ahead === value) return;
      ahead = value;
      paint();
    },
  };
})();
