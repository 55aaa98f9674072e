// The on-page keypad of the form #hand. It knows each field's limits, and no rule.
import * as handForm from "./hand_form.js";
import * as stored from "./stored.js";

const { form, fields, seatOf, absence, cards, endedHand, needsFinish, highest, wanted, filled, blank, set, reveal, on } = handForm;
const FIGURE = /^-?\d*$/;
// Fields go by id, since a live update may replace the elements. `by` is what brought the cursor:
// "tap", "next" or "auto". While `arrived`, a digit replaces the figure. `parked`: all is typed.
let cursor = {}, choosing = false, counting = false;
// Why the last key did nothing, and whether any figure's key has been left out for that.
let stopped, slipped = false;
// The fields that were blank when typing began. A report that fills one must not make the keypad
// skip it, or the figure meant for it would go to the next player.
let expected = new Set();
// The field of whoever ended the hand, while it holds what only a finisher has.
let finisher;
const lastCursor = stored.inTab.get("keypad");
const active = () => fields().find(({ id }) => id === cursor.id);
const due = (field) => blank(field) || (wanted(field) && expected.has(field.id));

function noteBlanks() {
  if (!cursor.id) expected = new Set(fields().filter((field) => !filled(field)).map(({ id }) => id));
}

// The page keeps room for the keypad. A preview or a notice makes it grow, maybe over a seat or its fault.
let pad;
const padSize = new ResizeObserver(() => {
  document.documentElement.style.setProperty("--pad-height", `${pad.offsetHeight}px`);
  const inSight = form() && (form().querySelector(".seats .fault:has(.error)") ?? (active() && seatOf(active())));
  if (inSight) handForm.uncover(inSight);
});

function refresh() {
  if (!form()) return;
  if (!pad?.isConnected) {
    padSize.disconnect();
    padSize.observe((pad = form().querySelector(".pad")));
  }
  if (cursor.id && !active()) cursor = { id: (fields().find(blank) || fields()[0]).id, arrived: true };
  stored.inTab.set("keypad", { ...cursor, counting, form: form().dataset.name });
  for (const notice of form().querySelectorAll("[data-stopped]")) notice.hidden = notice.dataset.stopped !== stopped;
  form().classList.toggle("counting", counting);
  if (active()) drawCounter(active(), cursor.arrived);
  const ender = handForm.hasFinishes() && fields().find(endedHand);
  finisher = ender && ((handForm.finish() && highest(ender) !== null) || (!ender.value && filled(ender))) && ender;
  handForm.draw(active(), choosing);
}

function visit(field, by, from) {
  if (!cursor.id) document.dispatchEvent(new Event("keypad:opened"));
  noteBlanks();
  expected.delete(field.id);
  [cursor, choosing, stopped] = [{ id: field.id, by, from, arrived: true }, false, null];
  if (by === "tap") slipped = false;
  refresh();
  handForm.focus(field);
  field.select();
  reveal(seatOf(field));
}

// Back into a figure, to add to it or erase from it.
function resume(field) {
  visit(field, field === active() && cursor.by === "tap" ? "tap" : "next");
  cursor.arrived = false;
  field.setSelectionRange(field.value.length, field.value.length);
  return field;
}

// The other fields clockwise from this one.
function around(field) {
  const all = fields();
  const place = all.indexOf(field);
  return [...all.slice(place + 1), ...all.slice(0, place)];
}

// Never onto a filled field.
function moveOn(field, by = "auto") {
  const next = around(field).find(due);
  if (next) visit(next, by, field.id);
  return next;
}

// The figure is complete, so the next key is for the next player, or for nobody.
function leave(field) {
  if (!moveOn(field)) cursor.parked = true;
}

function stop(why) {
  [stopped, slipped] = [why, true];
}

const justLeft = () => cursor.arrived && fields().find(({ id }) => id === cursor.from);
const typedSoFar = (field) => (cursor.arrived || cards(field).value || !FIGURE.test(field.value) ? "" : field.value);

function write(field, text) {
  set(absence(field), "");
  set(cards(field), "");
  set(field, text);
  cursor.arrived = false;
}

function digit(field, key) {
  if (cursor.parked) return stop("all-in");
  const { any, lowest } = handForm.limits();
  const text = typedSoFar(field) + key;
  const figure = Number(text);
  if (figure > any || figure < lowest) return stop("too-high");
  write(field, text);
  // Someone who taps the caller's own field may mean a call that is too high.
  const most = highest(field, endedHand(field) && cursor.by !== "tap");
  if (!figure || 10 * figure > most || 10 * figure < lowest) leave(field);
}

// For a key that takes the place of a figure. One that has just been typed is not its place.
const unfilled = (field) => (filled(field) && !cursor.arrived && moveOn(field)) || field;

// The finish is one of several radios, or none, so no single field can take it.
const setFinish = (way) => document.dispatchEvent(new CustomEvent("keypad:finish", { detail: way }));

// The counter adds up the cards that are tapped for one field. Each card's key says what it counts.
const keyFor = (card) => [...form().querySelectorAll("[data-key=card]")].find(({ value }) => value === card);

// The keys of the field's cards. Cards that came from the picker have none.
function keysOf(field) {
  const keys = cards(field).value.split(" ").map(keyFor);
  return keys.every(Boolean) ? keys : [];
}

function count(field, keys) {
  set(cards(field), keys.map(({ value }) => value).join(" "));
  set(field, keys.length ? `${keys.reduce((sum, { dataset }) => sum + Number(dataset.points), 0)}` : "");
}

// False if no hand has that many cards. With `afresh`, the card replaces what the field holds.
function addCard(field, key, afresh) {
  const keys = [...(afresh ? [] : keysOf(field)), key];
  const fits = keys.length <= handForm.limits().cards;
  if (fits) count(field, keys);
  return fits;
}

function drawCounter(field, afresh) {
  const [name, tapped, total] = document.getElementById("counter").children;
  name.textContent = handForm.seatOf(field).dataset.name;
  tapped.textContent = keysOf(field).map(({ textContent }) => textContent).join(" ");
  tapped.classList.toggle("replaced", !!afresh);
  total.value = field.value.match(/^-?\d+$/) ?? "";
}

const takeCardBack = (field) => count(field, keysOf(field).slice(0, -1));

// What the form needs only once a hand is begun: htmx for the preview, and any card picker. So they
// are no part of the first load, and are there when the Wi-Fi is not.
const fetched = new Map();
let failures = 0;

const runScript = (src) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror })));
// Chromium never asks again for a module that it has failed to fetch, unless under another address.
const importModule = (src) => import(`${src}#${failures}`);

// Resolves to what `load` gives, or to nothing if that fails. The next call then tries again.
function fetchOnce(src, load) {
  if (src && !fetched.has(src)) {
    const forget = () => void (fetched.delete(src), (failures += 1));
    fetched.set(src, load(src).catch(forget).finally(refresh));
  }
  return fetched.get(src);
}

// Resolves to a function that opens the picker on a field, if the game has one and it has arrived.
async function fetchLaterScripts() {
  const { htmxScript, pickerScript, meldsScript } = form().dataset;
  const [, picker, melds] = await Promise.all([
    fetchOnce(htmxScript, runScript),
    fetchOnce(pickerScript, importModule),
    fetchOnce(meldsScript, importModule),
  ]);
  if (!(window.htmx && picker && melds && (await picker.ready()))) return null;
  return (field) => melds.pickWholeHand(field, picker);
}

const actions = {
  "-"(field) {
    if (cursor.parked) return stop("all-in");
    const text = typedSoFar(field);
    write(field, text.startsWith("-") ? text.slice(1) : `-${text}`);
  },
  card(field, key) {
    if (cursor.parked) return stop("all-in");
    if (!addCard(field, key, cursor.arrived)) return stop("too-high");
    set(absence(field), "");
    cursor.arrived = false;
  },
  count(field) {
    counting = !counting;
    unfilled(field);
  },
  erase(field) {
    field = resume(justLeft() || [field, ...around(field).reverse()].find((each) => filled(each) || absence(each).value) || field);
    slipped = false;
    if (counting && cards(field).value) takeCardBack(field);
    else write(field, typedSoFar(field).slice(0, -1));
  },
  next(field) {
    // People tap Next after every figure, whether or not the keypad has moved on by itself.
    if (cursor.arrived && cursor.by === "auto") cursor.by = "next";
    else if (!moveOn(field, "next")) cursor.parked = !blank(field);
  },
  absent(field, button) {
    field = unfilled(field);
    if (filled(field)) return (stopped = "has-figure");
    const away = absence(field).value !== button.value;
    set(absence(field), away ? button.value : "");
    cursor.parked = false;
    if (away) leave(field);
  },
  finish(_field, { value, dataset }) {
    const ender = fields().find(endedHand);
    setFinish(dataset.way);
    if (ender) {
      if (ender.value !== value) write(ender, value);
      expected.delete(ender.id);
    }
    begin();
  },
  async pick(field, button) {
    // Someone who has begun to count a hand may decide to pick it instead.
    const { id } = button.closest(".finishes") ? fields().find(endedHand) : cards(field).value ? field : unfilled(field);
    const pickWholeHand = await fetchLaterScripts();
    visit(document.getElementById(id), "tap");
    if (pickWholeHand) return pickWholeHand(active());
    stopped = "no-picker";
    refresh();
  },
};

// The picker is done with the field of this id. A finisher's is, once the finish is known.
function picked(id) {
  if (cursor.id === id && cards(active()).value && !needsFinish()) leave(active());
  refresh();
}

// Who ended the hand is known, and how, so the figures follow clockwise from there.
function begin() {
  const ender = fields().find(endedHand);
  const from = ender ?? fields()[0];
  if (ender) set(absence(ender), "");
  // What they had as deadwood is not what their finish leaves.
  if (ender?.value && handForm.finish() && Number(ender.value) > (highest(ender) ?? -1)) write(ender, "");
  // Someone who adds their call to a figure that they have sent may type that figure again.
  const ownCall = ender?.closest(".mine") && !handForm.hasFinishes();
  const next = ownCall ? ender : [from, ...around(from)].find(due);
  visit(next ?? from, "auto");
  cursor.parked = !next && (!ender || handForm.hasFinishes());
}

function close() {
  handForm.clearFaults();
  [cursor, choosing, counting, stopped, slipped] = [{}, false, false, null, false];
  if (document.activeElement.matches(".typed")) document.activeElement.blur();
  refresh();
}

// Opens the keypad on the field of this name, else on the first that is still wanted.
function open(name) {
  const named = fields().find((field) => field.name === name);
  visit(named || fields().find(needsFinish() ? endedHand : blank) || fields()[0], named ? "tap" : "next");
}

// After a page load: in the middle of the very figure where a draft left off.
function reopen(drafted) {
  if (cursor.id) return; // a quick thumb has begun already
  const field = drafted && lastCursor?.form === form().dataset.name && fields().find(({ id }) => id === lastCursor.id);
  if (!field) return open(form().dataset.open);
  lastCursor.arrived ? visit(field) : resume(field);
  ({ counting, ...cursor } = lastCursor);
  refresh();
}

// A key that was left out may mean a wrong figure, or several a seat too far. So the first Save
// or Send after that only says so, before any other script has the form.
addEventListener("submit", (event) => {
  if (event.target !== form() || !slipped) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  [stopped, slipped] = ["slipped", false];
  refresh();
  reveal(form().querySelector(".seats"));
}, true);

// A key takes no focus, so the caret stays in its field.
on("mousedown", "[data-key]", (_key, event) => event.preventDefault());
on("click", "[data-key]:not([data-draft])", (button) => {
  if (!active()) open();
  const key = button.dataset.key;
  stopped = null;
  key in actions ? actions[key](active(), button) : digit(active(), key);
  refresh();
  // The player may have scrolled away from the seat.
  if (active()) reveal(seatOf(active()));
});
// Arrow keys click a radio too, and must be able to pass over it.
let byPointer = false;
document.addEventListener("pointerdown", () => (byPointer = true));
document.addEventListener("keydown", () => (byPointer = false));
on("click", "[type=radio]", (radio) => {
  const [was, changed] = [finisher, radio.name === "lead" && !seatOf(radio).matches(".ended")];
  handForm.edited(radio);
  // A finish, and its knock card, belong to the player that they were chosen for.
  if (changed && was) write(was, "");
  if (changed && handForm.finish()) setFinish("");
  if (!byPointer) return;
  if (radio.name === "way" || !handForm.hasFinishes()) return begin();
  [choosing, cursor] = [true, { id: (fields().find(endedHand) ?? fields()[0]).id, arrived: true }];
  refresh();
  reveal(seatOf(radio));
});
on("focusin", ".typed", (field) => field === active() || visit(field, "tap"));
on("focusin", ".seat", (seat) => byPointer || reveal(seat));
on("click", ".typed", (field) => visit(field, "tap"));
on("keydown", ".seat :is(input, select)", (control, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const buttons = [...form().querySelectorAll(".send button")];
  if (needsFinish()) form().querySelector("[name=way]").focus();
  else if (handForm.complete() || fields().length === 1) buttons.findLast((one) => one.offsetParent)?.click();
  else if (control.type === "radio") begin();
  else moveOn(seatOf(control).querySelector(".typed"), "next");
});
on("keydown", "[name=way]", (radio, event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  radio.click();
  begin();
});
on("input", ":is(input, select)", (control, event) => {
  if (event.isTrusted && control.type === "text") {
    cursor = { ...cursor, arrived: false, parked: false };
    set(cards(control), "");
  }
  noteBlanks();
  cursor.id ??= (fields().find(endedHand) || fields()[0]).id;
  // A new caller or finish changes what every figure means.
  handForm.clearFaults(control.type === "radio" ? form() : seatOf(control));
  refresh();
});
for (const event of ["focusin", "input"]) {
  on(event, ":is(.typed, select, [type=radio]:checked)", () => document.body.matches(".offline") || fetchLaterScripts());
}
addEventListener("DOMContentLoaded", refresh);

export { refresh, close, open, reopen, picked };
