// Every hand is first stored on this phone, then sent, in order, until the server has answered.
// Its key makes a second try harmless. Only its owner's tap ever discards one.
(() => {
  const SLOW = 1500;
  const outbox = document.getElementById("outbox");
  const stuck = document.getElementById("stuck");
  const trouble = outbox.querySelector(".error");
  const shelf = `outbox:${outbox.dataset.game}`;
  // `fresh` is the hand just saved, which stays in the form until the server answers or is slow.
  let unstored = null, sending = false, fresh = null, savedAt = 0;

  // Read each time, since another tab may be sending the same queue.
  function queue() {
    try {
      return unstored ?? JSON.parse(localStorage[shelf]);
    } catch {
      return [];
    }
  }

  function store(items) {
    try {
      items.length ? (localStorage[shelf] = JSON.stringify(items)) : localStorage.removeItem(shelf);
      unstored = null;
    } catch {
      unstored = items;
    }
    draw();
  }

  // `entry` is where the hand ended up. The hands behind it were typed after that.
  function finish(item, entry = 0) {
    draft.follow(entry);
    const rest = queue().filter(({ key }) => key !== item.key);
    store(rest.map((next) => ({ ...next, seen: Math.max(next.seen, entry) })));
  }

  function draw() {
    const waiting = queue().filter(({ key }) => key !== fresh?.key);
    const rows = waiting.map(({ figures }) => {
      const row = document.createElement("li");
      for (const text of figures) row.append(Object.assign(document.createElement("bdi"), { textContent: text }));
      return row;
    });
    outbox.querySelector("ol").replaceChildren(...rows);
    outbox.hidden = !rows.length;
    document.body.classList.toggle("waiting", !!rows.length && stuck.hidden);
    if (!rows.length) stuck.hidden = trouble.hidden = true;
    draft.setAhead(waiting.some(({ report }) => !report));
  }

  function figuresOf(form) {
    const spares = [...form.querySelectorAll(".spare[name^=t]")].map(({ value }) => value);
    const seats = [...form.querySelectorAll(".seat:has(.typed)")].flatMap((seat) => {
      const mark = seat.querySelector(".mark").textContent;
      const said = [seat.querySelector(".typed").value, mark && `(${mark})`].filter(Boolean);
      return said.length ? [`\u2068${seat.dataset.name}\u2069 \u2068${said.join(" ")}\u2069`] : [];
    });
    return [...seats, ...spares];
  }

  function posted(form, button) {
    const fields = Object.fromEntries(new FormData(form));
    if (button?.name) fields[button.name] = button.value;
    return { url: button?.getAttribute("formaction") || form.getAttribute("action"), fields };
  }

  function add(form, button) {
    if (fresh) return;
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const report = button?.id === "report";
    const item = { ...posted(form, button), key, report, seen: draft.seen(), figures: figuresOf(form) };
    const first = !queue().length && !document.body.classList.contains("offline");
    const keyed = form === keypad.form();
    // Half a hand cannot be checked without the server, and would only stop the queue later.
    if (keyed && !first && !report && !form.classList.contains("complete")) {
      document.getElementById("unfinished").hidden = false;
      return keypad.open();
    }
    const giveBack = draft.handOver(report);
    fresh = { key, giveBack, slow: setTimeout(release, first ? SLOW : 0) };
    form.inert = keyed;
    store([...queue(), item]);
    send();
  }

  // The form is free again: for the next hand, or with `keep` to mend this one.
  function release(keep) {
    if (!fresh) return;
    clearTimeout(fresh.slow);
    const { giveBack } = fresh;
    fresh = null;
    savedAt = Date.now();
    const form = keypad.form();
    if (form) form.inert = false;
    if (keep) return giveBack();
    draw();
    draft.settle();
    (form?.querySelector("[name=lead]") ?? live.board()).focus({ preventScroll: true });
    if (!outbox.hidden) outbox.scrollIntoView({ block: "nearest" });
  }

  const placeFor = (fault) => keypad.form()?.querySelector(`[data-fault="${fault.dataset.fault}"]`);

  function showFaults(faults) {
    const form = keypad.form();
    for (const fault of faults) {
      const field = form.elements[fault.dataset.fault];
      const place = placeFor(fault);
      place.replaceChildren(...fault.children);
      field?.setAttribute("aria-invalid", true);
      field?.setAttribute("aria-describedby", place.firstChild.id);
      keypad.open(fault.dataset.fault);
      keypad.reveal(place);
    }
  }

  function ask(item, answer) {
    if (!answer.querySelector("form")) answer.append(outbox.querySelector("template").content.cloneNode(true));
    stuck.replaceChildren(answer);
    stuck.dataset.item = item.key;
    stuck.dataset.version = live.board().dataset.version;
    stuck.hidden = false;
    stuck.focus();
    draw();
  }

  async function post(item, renew) {
    const fields = { ...item.fields, key: item.key, seen: item.seen };
    if (renew) {
      const token = await live.ask("/csrf");
      if (token.status !== 200) return token;
      fields.csrf_token = token.text;
    }
    const reply = await live.ask(item.url, { method: "POST", body: new URLSearchParams(fields) });
    return reply.headers.has("X-Refused") && !renew ? post(item, true) : reply;
  }

  async function send() {
    draw();
    const item = queue()[0];
    if (sending || !item || (!stuck.hidden && stuck.dataset.item === item.key)) return;
    stuck.hidden = true;
    sending = true;
    const reply = await post(item, item.key !== fresh?.key);
    sending = false;
    const inForm = item.key === fresh?.key;
    const answer = live.parse(reply.text);
    const entry = reply.headers.get("X-Entry");
    trouble.hidden = true;

    if (entry !== null) {
      live.contact(true);
      finish(item, Number(entry));
      live.show(reply.text);
      if (inForm) {
        release();
        if (keypad.form()) document.getElementById("news").scrollIntoView({ block: "nearest" });
        else scrollTo(0, 0);
      }
      return send();
    }
    // A fault with no field left on the board is mended in the refusal's own form.
    const faults = [...answer.querySelectorAll("[data-fault]:has(*)")];
    if (inForm && faults.length && faults.every(placeFor)) {
      release(true);
      finish(item);
      return showFaults(faults);
    }
    if (inForm) release();
    if (reply.status >= 400 && reply.status < 500 && reply.status !== 429) return ask(item, answer);
    // It is tried again at the next contact. Only our own server's words are shown.
    trouble.textContent = answer.querySelector("[data-status]")?.textContent ?? "";
    trouble.hidden = !trouble.textContent;
    if (trouble.hidden) live.contact(false);
  }

  document.addEventListener("submit", (event) => {
    const form = event.target;
    if (form.id === "hand" || form.id === "stale") {
      add(form, event.submitter);
    } else if (stuck.contains(form)) {
      const mended = "asItWas" in form.dataset ? {} : posted(form, event.submitter);
      if (mended.fields) mended.seen = Number(mended.fields.seen);
      stuck.hidden = true;
      store(queue().map((item) => (item.key === stuck.dataset.item ? { ...item, ...mended } : item)));
      send();
    } else if (Date.now() - savedAt > 400 && !document.body.matches(".offline, .waiting")) {
      return;
    }
    // Otherwise it is Undo under the second half of a double tap, or it would jump the queue.
    event.preventDefault();
  });
  stuck.addEventListener("click", (event) => {
    if (!event.target.closest("[data-discard]")) return;
    event.preventDefault();
    stuck.hidden = true;
    finish({ key: stuck.dataset.item }, Number(stuck.querySelector("[data-rival]")?.dataset.rival ?? 0));
    send();
  });
  document.addEventListener("contact", () => {
    // The other version may have been undone or corrected since it was shown.
    const outdated = stuck.dataset.version !== live.board().dataset.version;
    if (outdated && stuck.querySelector("[data-rival]")) stuck.hidden = true;
    send();
  });
  addEventListener("storage", draw);
  send();
})();
