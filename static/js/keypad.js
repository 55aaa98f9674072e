// The on-page keypad of the form #hand. It knows each field's maximum, and no rule.
const keypad = (() => {
  const FIGURE = /^[\d+]*$/;
  const form = () => document.getElementById("hand");
  const fields = () => [...form().querySelectorAll(".typed")];
  const seatOf = (field) => field.closest(".seat");
  const absence = (field) => seatOf(field).querySelector("select");
  const leads = (field) => seatOf(field).querySelector("[type=radio]").checked;
  const way = () => form().querySelector("[name=way]:checked");
  const needsWay = () => !!form().querySelector(".ways") && !way();
  // By id, since a live update may replace the elements.
  let activeId, movedFrom, replacing, tapped, choosing, previewed;
  // The fields that were blank when typing began. A report that fills one must not make the keypad
  // skip it, or the figure meant for it would go to the next player.
  let expected = new Set();
  let cursor;
  try {
    cursor = JSON.parse(sessionStorage.cursor);
  } catch {
    // This tab has had no keypad open.
  }
  const active = () => document.getElementById(activeId);

  // Null where the player reports no figure.
  function highest(field, asLeader = leads(field)) {
    const most = JSON.parse(form().dataset.highest);
    return asLeader ? most[`lead:${way()?.value ?? ""}`] ?? null : most.any;
  }

  const wanted = (field) => !absence(field).value && highest(field) !== null;
  const blank = (field) => wanted(field) && !field.value.trim();
  const due = (field) => blank(field) || (wanted(field) && expected.has(field.id));
  const complete = () => fields().some(leads) && !needsWay() && !fields().some(blank);

  function set(control, value) {
    if (control.value === value) return;
    control.value = value;
    control.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function begun() {
    if (!activeId) expected = new Set(fields().filter((field) => !field.value).map(({ id }) => id));
  }

  function visit(field, byTap = false) {
    begun();
    expected.delete(field.id);
    [activeId, replacing, tapped, movedFrom, choosing] = [field.id, true, byTap, null, false];
    refresh();
    field.focus({ preventScroll: true });
    field.select();
    reveal(seatOf(field));
  }

  // The keypad covers the foot of the page, so the browser's own scrolling is not enough.
  function reveal(element) {
    const pad = form().querySelector(".pad").getBoundingClientRect();
    const box = element.getBoundingClientRect();
    const floor = pad.height && pad.left < box.right - 1 && box.left < pad.right - 1 ? pad.top : innerHeight;
    scrollBy(0, Math.min(box.top - 8, Math.max(box.bottom + 8 - floor, 0)));
  }

  // The other fields clockwise from this one.
  function around(field) {
    const all = fields();
    const place = all.indexOf(field);
    return [...all.slice(place + 1), ...all.slice(0, place)];
  }

  function moveOn(field, anywhere = false) {
    const next = around(field).find(due) || (anywhere && around(field).find(wanted));
    if (!next) return;
    visit(next);
    movedFrom = field.id;
  }

  function resume(field) {
    visit(field, true);
    replacing = false;
    field.setSelectionRange(field.value.length, field.value.length);
    return field;
  }

  function digit(field, key) {
    const kept = replacing || !FIGURE.test(field.value) ? "" : field.value;
    set(absence(field), "");
    set(field, kept + key);
    [replacing, movedFrom] = [false, null];
    const terms = field.value.split("+").map(Number);
    const last = terms.at(-1);
    const longer = terms.reduce((sum, term) => sum + term) + 9 * last;
    // Someone who taps the caller's own field may mean a call that is too high.
    if (last === 0 || longer > highest(field, leads(field) && !tapped)) moveOn(field);
  }

  const actions = {
    "+"(field) {
      const before = document.getElementById(movedFrom);
      field = resume(before && !field.value ? before : field);
      if (/^[\d+]*\d$/.test(field.value)) set(field, `${field.value}+`);
    },
    erase(field) {
      if (!field.value && !absence(field).value) {
        const filled = around(field).reverse().find((other) => other.value || absence(other).value);
        field = document.getElementById(movedFrom) || filled || field;
      }
      set(absence(resume(field)), "");
      set(field, FIGURE.test(field.value) ? field.value.slice(0, -1) : "");
    },
    next: (field) => moveOn(field, true),
    absent(field, button) {
      const away = absence(field).value !== button.value;
      set(field, "");
      set(absence(field), away ? button.value : "");
      if (away) moveOn(field);
    },
    async cards(field) {
      await fetchPicker();
      field.dataset.cards = form().querySelector(".ways") ? "groups" : "hand";
      if (!(await window.cardPicker?.open(field, FIGURE.test(field.value)))) {
        // With no picker to be had, cards can still be typed.
        field.blur();
        field.inputMode = field.dataset.keyboard = "text";
        return field.focus();
      }
      if (active() && !FIGURE.test(active().value)) {
        set(absence(active()), "");
        moveOn(active());
      }
    },
  };

  // Fetched once a hand is begun: not part of the first load, and there when the Wi-Fi is not.
  let picker;
  function fetchPicker() {
    return (picker ??= new Promise((done) => {
      const onload = () => window.cardPicker.ready().then(done);
      const onerror = () => done((picker = null));
      document.head.append(Object.assign(document.createElement("script"), { src: form().dataset.picker, onload, onerror }));
    }));
  }

  function begin() {
    const leader = fields().find(leads);
    if (!leader) return;
    set(absence(leader), "");
    if (highest(leader) === null && way() && FIGURE.test(leader.value)) set(leader, "");
    visit([leader, ...around(leader)].find(due) || leader);
  }

  // Draws the form's state. Nothing else here touches how it looks.
  function refresh() {
    const hand = form();
    if (!hand) return;
    if (activeId && !active()) activeId = (fields().find(blank) || fields()[0]).id;
    for (const field of fields()) {
      const lead = leads(field) && (way()?.parentNode.textContent || hand.dataset.leads);
      const away = absence(field).value && absence(field).selectedOptions[0].text;
      field.inputMode = field.dataset.keyboard ?? "none";
      field.classList.toggle("active", field.id === activeId);
      field.placeholder = wanted(field) || (leads(field) && needsWay()) ? "" : "–";
      seatOf(field).querySelector(".mark").textContent = away || lead || "";
    }
    const whole = complete();
    hand.classList.toggle("entering", !!active() || !!choosing || "open" in hand.dataset);
    hand.classList.toggle("choosing", !!choosing || (needsWay() && fields().some(leads)));
    hand.classList.toggle("complete", whole);
    try {
      sessionStorage.cursor = JSON.stringify([hand.dataset.draft, activeId, replacing, movedFrom]);
    } catch {
      // A reload then opens on the first blank field.
    }

    const preview = document.getElementById("preview");
    const figures = JSON.stringify([...new FormData(hand)]);
    if (!whole || document.body.classList.contains("offline")) {
      htmx.trigger(preview, "htmx:abort");
      preview.replaceChildren();
      previewed = null;
    } else if (figures !== previewed) {
      previewed = figures;
      htmx.trigger(preview, "complete");
    }
  }

  function clearFaults(within = form()) {
    for (const fault of within?.querySelectorAll(".fault") ?? []) fault.replaceChildren();
    for (const field of within?.querySelectorAll("[aria-invalid]") ?? []) {
      field.removeAttribute("aria-invalid");
      field.removeAttribute("aria-describedby");
    }
    form()?.querySelector("[data-fault='']").replaceChildren();
    document.getElementById("unfinished")?.setAttribute("hidden", "");
  }

  function rest() {
    clearFaults();
    [activeId, movedFrom, choosing] = [null, null, false];
    if (document.activeElement.matches(".typed")) document.activeElement.blur();
    refresh();
  }

  function on(type, selector, handle) {
    document.addEventListener(type, (event) => {
      const target = event.target.closest?.(`#hand ${selector}`);
      if (target) handle(target, event);
    });
  }

  // A key takes no focus, so the caret stays in its field.
  on("mousedown", "[data-key]", (_key, event) => event.preventDefault());
  on("click", "[data-key]:not([data-draft-clear])", (button) => {
    const field = active() || fields().find(blank) || fields()[0];
    if (field.id !== activeId) visit(field);
    const key = button.dataset.key;
    key in actions ? actions[key](field, button) : digit(field, key);
    refresh();
  });
  // Arrow keys click a radio too, and must be able to pass over it.
  let byPointer = false, claimed;
  document.addEventListener("pointerdown", () => {
    byPointer = true;
    claimed = form() && fields().some(leads);
  });
  document.addEventListener("keydown", () => (byPointer = false));
  on("click", "[type=radio]", (radio) => {
    if (!byPointer) return;
    begun();
    // A player who reports alone has no other name to tap, to take back a claim.
    if (radio.name === "lead" && claimed && fields().length === 1) {
      radio.checked = false;
      radio.dispatchEvent(new Event("input", { bubbles: true }));
    } else if (radio.name === "lead" && form().querySelector(".ways")) {
      [choosing, activeId] = [true, seatOf(radio).querySelector(".typed").id];
      refresh();
      reveal(seatOf(radio));
    } else {
      begin();
    }
  });
  on("focusin", ".typed", (field) => field.id === activeId || visit(field, true));
  on("focusin", ".seat", (seat) => byPointer || reveal(seat));
  on("click", ".typed", (field) => visit(field, true));
  on("keydown", ".seat :is(input, select)", (control, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    const field = seatOf(control).querySelector(".typed");
    if (needsWay() && fields().some(leads)) form().querySelector("[name=way]").focus();
    else if (complete() || fields().length === 1) form().querySelector(".send button").click();
    else if (control.type === "radio") begin();
    else moveOn(field, true);
  });
  on("keydown", "[name=way]", (radio, event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    radio.click();
    begin();
  });
  on("input", ":is(input, select)", (control, event) => {
    if (event.isTrusted) replacing = false;
    begun();
    activeId ??= (fields().find(leads) || fields()[0]).id;
    // A new caller or finish changes what every figure means.
    clearFaults(control.type === "radio" ? form() : seatOf(control));
    if (!document.body.classList.contains("offline")) fetchPicker();
    refresh();
  });
  on("htmx:beforeSwap", "#preview", (_preview, { detail }) => (detail.shouldSwap &&= complete()));
  on("htmx:afterSwap", "#preview", () => active() && reveal(seatOf(active())));

  // htmx hears of nothing before this.
  addEventListener("DOMContentLoaded", () => {
    previewed = null;
    refresh();
  });

  // Opens the keypad on the field of this name, else on the first that is still wanted.
  function open(name) {
    const field = fields().find((one) => one.name === name);
    if (field) visit(field, true);
    else visit((needsWay() ? fields().find(leads) : fields().find(blank)) || fields()[0]);
  }

  // After a page load: in the middle of the very figure where a draft left off.
  function reopen(drafted) {
    const [, id, fresh, from] = drafted && cursor?.[0] === form().dataset.draft ? cursor : [];
    const field = document.getElementById(id);
    if (!field) return open(form().dataset.open);
    fresh ? visit(field) : resume(field);
    [tapped, movedFrom] = [false, from];
  }

  return { form, refresh, rest, open, reopen, reveal };
})();
