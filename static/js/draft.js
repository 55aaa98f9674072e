// What this phone has typed into #hand. It outlives a reload, a visit elsewhere and a live update.
// The form shows that, over what the server gave: other players' reports, or the saved hand.
//
// A draft is { key, mine, shown, seen, after, hand }. `mine` holds the typed fields, and `shown` the
// given ones. `seen` is the game's version when typing began, `after` its last deal, and `hand` the
// number of the hand that was then open. Its key goes into the outbox with it, and that ends it.
import * as handForm from "./hand_form.js";
import * as keypad from "./keypad.js";
import * as outbox from "./outbox.js";
import * as stored from "./stored.js";

const FIELD = /^(lead|way|[tcs](\d+|:.+))$/;
const { form } = handForm;
const board = () => document.getElementById("board")?.dataset;
const name = `draft:${board()?.game ?? form().dataset.name}`;
const storage = board() ? stored.onPhone : stored.inTab;
// A draft of an item that waits in the outbox, with that `item`. The other is left as it is.
let mending = stored.inTab.get(`mending:${name}`);

const typedIn = (fields) => Object.fromEntries(Object.entries(fields).filter(([key]) => FIELD.test(key)));
const isBlank = (typed) => !Object.values(typed?.mine ?? {}).some(Boolean);
const setMending = (next) => stored.inTab.set(`mending:${name}`, (mending = next));
const write = (next) => (mending ? setMending(next) : storage.set(name, next));

function read() {
  const kept = storage.get(name);
  return mending ?? (kept && !outbox.hasTaken(kept.key) ? kept : null);
}

// What waits in the outbox, and comes before the hand that is being typed.
function waiting() {
  const queue = outbox.queue(board()?.game);
  return mending ? queue.slice(0, Math.max(queue.findIndex((item) => outbox.isSame(item, mending.item)), 0)) : queue;
}

const nextHand = () => Math.max(Number(board()?.hand), ...waiting().filter(outbox.isHand).map(({ hand }) => (hand ?? 0) + 1));
const now = () => ({ seen: Number(board()?.version ?? 0), after: board()?.lastDeal, hand: nextHand() });

// Has the hand that is being typed been saved meanwhile? One that was undone and restored has not.
function overtaken() {
  const typed = read();
  if (!typed || mending || waiting().some(outbox.isHand)) return false;
  return Number(board()?.lastDealSince) > typed.seen && board().lastDeal !== typed.after;
}

// The open hand's figures, with this phone's own that has yet to be sent.
function given() {
  if (mending || waiting().some(outbox.isHand)) return {};
  if (overtaken()) return read().shown ?? {};
  const own = waiting().find((item) => outbox.isReport(item) && item.seen >= board().lastDealSince);
  return { ...JSON.parse(document.getElementById("server-values").value), ...typedIn(own?.fields ?? {}) };
}

function begun() {
  return { key: outbox.newKey(), mine: {}, shown: given(), ...now(), ...read() };
}

// A player goes by their number, or until the server has given them one by a colon and their name.
const seats = () => [...form().querySelectorAll(".seat")];
const playerOf = (seat) => seat.querySelector("[name=lead]").value;

// The number of a player who is given by name, once they have one.
function numberOf(player) {
  const seat = seats().find(({ dataset }) => `:${dataset.name}`.toLowerCase() === player.toLowerCase());
  return seat ? playerOf(seat) : player;
}

function addNewcomer(name) {
  const seat = document.getElementById("newcomer").content.firstElementChild.cloneNode(true);
  for (const element of [seat, ...seat.querySelectorAll("*")]) {
    for (const attribute of element.attributes) attribute.value = attribute.value.replace("{}", () => name);
  }
  seat.querySelector(".name").textContent = name;
  seats().at(-1).after(seat);
}

// Those who have `arrived` need a figure. The `others` may have one.
function enableSeats(arrived, others) {
  const wanted = [...arrived, ...others];
  const has = (players, seat) => players.map(numberOf).includes(playerOf(seat));
  for (const player of wanted) {
    if (player.startsWith(":") && !seats().some((seat) => has([player], seat))) addNewcomer(player.slice(1));
  }
  for (const seat of seats().filter((each) => each.matches(".out"))) {
    const isOpen = has(wanted, seat);
    if (!isOpen && seat.matches(".new")) seat.remove();
    for (const control of seat.querySelectorAll("input, select")) control.disabled = !isOpen;
    seat.classList.toggle("arrived", has(arrived, seat));
  }
}

// Opens the seats that the server has closed, or does not know of: for someone whose buy-back or
// join still waits on this phone, and for anyone with a figure in the hand being typed.
function openSeats(mine) {
  const arrived = waiting().filter(({ fields }) => fields.type).map(({ fields }) => (fields.type === "join" ? `:${fields.player.trim()}` : fields.player));
  const typedFor = Object.entries(mine).map(([key, value]) => (key === "lead" ? value : key.slice(1)));
  // With a change under way, the server's word on who is out may not hold.
  const unsure = mending || waiting().some(outbox.isAmendment);
  enableSeats(arrived, unsure ? [...typedFor, ...seats().map(playerOf)] : typedFor);
  form().hidden = "over" in form().dataset && !arrived.length && isBlank(read()) && !unsure;
}

// The same fields, with each newcomer under their number once they have one.
function numbered(fields) {
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => {
    return key === "lead" ? [key, numberOf(value)] : [key[0] + numberOf(key.slice(1)), value];
  }));
}

function fillForm() {
  // This phone may have lost its right to save, or its seat.
  if (mending && !document.getElementById(outbox.isHand(mending.item) ? "save" : "report")) return mend(null);
  // A hand that has only just been saved stands in the form until it is answered.
  if (!form() || form().inert) return;
  const [typed, shown] = [read(), given()];
  if (document.getElementById("newcomer")) openSeats(typed?.mine ?? {});
  const mine = numbered(typed?.mine ?? {});
  if (!typed) {
    write(null);
  } else {
    // A field that was emptied gives way to a figure that is sent after that.
    for (const key in shown) if (mine[key] === "" && shown[key] !== typed.shown?.[key]) delete mine[key];
    const next = { ...typed, mine, shown };
    if (JSON.stringify(next) !== JSON.stringify(typed)) write(next);
  }
  for (const control of form().elements) {
    if (!FIELD.test(control.name)) continue;
    const value = mine[control.name] ?? shown[control.name] ?? "";
    if (control.type === "radio") control.checked = control.value === value;
    else if (control.value !== value) control.value = value;
  }
  form().dispatchEvent(new Event("hand:filled", { bubbles: true }));
  keypad.refresh();
}

function type(values) {
  const typed = begun();
  write({ ...typed, mine: { ...typed.mine, ...values } });
  fillForm();
}

// Shows the draft that is now in force, with the keypad open if there is one.
function show() {
  fillForm();
  if (!form()) return;
  keypad.close();
  if (read() && !form().hidden) keypad.open();
}

// Begins to change an item, or with none stops. A figure that was sent ahead is for the open hand.
function mend(item) {
  mending = null;
  const place = item?.ahead ? now() : { seen: item?.seen, hand: item?.hand ?? board().hand };
  setMending(item && { key: outbox.newKey(), mine: typedIn(item.fields), item, ...place });
  outbox.pause(item && board().game);
  show();
}

// Before the keypad hears of it, so that the keypad sees the form as it will stay.
addEventListener("input", ({ target }) => {
  if (target.form?.id === "hand" && FIELD.test(target.name)) type({ [target.name]: target.value });
}, true);
// Whoever opens the keypad has a hand in mind, and must be told if it is saved before they type.
document.addEventListener("keypad:opened", () => board() && !read() && write(begun()));
document.addEventListener("keypad:finish", ({ detail: way }) => type({ way }));
handForm.on("click", "[data-draft=renew]", () => {
  write({ ...read(), ...now(), shown: {} });
  fillForm();
});
handForm.on("click", "[data-draft=clear]", () => {
  write(mending && { ...mending, mine: {} });
  show();
});
for (const event of ["board:shown", "outbox:changed"]) document.addEventListener(event, fillForm);
// Two tabs share one draft, or each would save the same hand.
addEventListener("storage", ({ key }) => key === name && fillForm());
addEventListener("pageshow", ({ persisted }) => persisted && fillForm());
document.addEventListener("form:saved", () => board() || write(null));

// A correction that was left is still there after Back or a reload, but not when opened anew.
const openedAnew = !board() && performance.getEntriesByType("navigation")[0]?.type === "navigate";
if (mending) outbox.pause(board().game);
else if (openedAnew || !Object.keys(read()?.mine ?? {}).length) write(null);

function start() {
  fillForm();
  if (form() && !form().hidden && (read() || form().dataset.open)) keypad.reopen(!!read());
}
// On the scoreboard only the outbox knows whether the draft has been saved.
if (board()) outbox.ready.then(start);
else start();

const typedFields = () => read()?.mine ?? {};
// The outbox's item that is open in the form to be changed, if any.
const mended = () => mending?.item;
// The hand that a figure typed now is for.
const hand = () => (mending || (read()?.after ?? board().lastDeal) !== board().lastDeal ? begun().hand : nextHand());
// Puts back what the outbox had taken.
const restore = (typed) => write(isBlank(typed) ? null : { ...typed, key: outbox.newKey() });

export { type, show, begun, waiting, overtaken, mend, typedFields, mended, hand, restore };
