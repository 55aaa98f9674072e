// The scoreboard's Save and Send: each hand or figure goes into the outbox, named for its hand.
import "./aloud.js";
import * as draft from "./draft.js";
import * as handForm from "./hand_form.js";
import * as keypad from "./keypad.js";
import * as live from "./live.js";
import * as outbox from "./outbox.js";
import * as outboxPanel from "./outbox_panel.js";
import * as server from "./server.js";

const SLOW_MS = 1500;
const { form } = handForm;
const board = () => live.board().dataset;
const byId = (id) => document.getElementById(id);
const { game } = board();
// The hand just saved, which stays in the form until the server answers or is slow.
let justSaved = null, askedAt;

// Sets what the form offers, by what waits in the outbox and which of it is being changed.
function draw() {
  const mended = draft.mended();
  const waiting = outbox.queue(game);
  document.body.classList.toggle("waiting", waiting.some(outbox.isPlay));
  // A figure is for the hand that the server has open, and with hands waiting that is an old one.
  // And whoever types another player's figure is entering the whole hand.
  const typesOthers = byId("save") && Object.entries(draft.typedFields()).some(([key, text]) => text && !isOwn(key));
  form().classList.toggle("whole-hands", mended ? outbox.isHand(mended) : waiting.some(outbox.isPlay) || !!typesOthers);
  form().classList.toggle("one-figure", !!mended && outbox.isReport(mended));
  form().classList.toggle("has-sent", !draft.overtaken() && (!!byId("own-figure") || waiting.some(outbox.isReport)));
  byId("stale").hidden = !draft.overtaken();
  byId("mending").hidden = !mended;
  for (const number of form().querySelectorAll("[data-hand-number]")) number.textContent = draft.hand();
}

// Is this field a part of what one player may send?
const isOwn = (key) => !/^[tcs][\d:]/.test(key) || key.slice(1) === form().elements.player?.value;

async function save(button) {
  const [typed, mended] = [draft.begun(), draft.mended()];
  const item = { ...outbox.itemOf(form(), button), key: typed.key, seen: typed.seen, hand: draft.hand(), figures: handForm.inWords() };
  const atOnce = !mended && !outbox.queue(game).length && !document.body.classList.contains("offline");
  if (outbox.isReport(item)) {
    item.fields = Object.fromEntries(Object.entries(item.fields).filter(([key]) => isOwn(key)));
    item.figures = handForm.inWords((seat) => seat.matches(".mine, :has([name=lead]:checked)"));
  } else if (!atOnce && !handForm.complete()) {
    // Half a hand cannot be checked without the server, and would only stop the queue later.
    byId("unfinished").hidden = false;
    return keypad.open();
  }
  form().inert = true;
  if (mended) {
    await (outbox.isHand(item) ? outbox.change(game, mended, item) : outbox.add(game, item, (old) => outbox.isSame(old, mended)));
    form().inert = false;
    return stopMending();
  }
  justSaved = { key: item.key, typed };
  outboxPanel.leaveOut(item.key);
  await outbox.add(game, item, ({ key }) => key === item.key);
  justSaved.slow = setTimeout(release, atOnce ? SLOW_MS : 0);
}

const showOutbox = () => byId("outbox").scrollIntoView({ block: "nearest" });

// The form is free again, for the next hand.
function release() {
  clearTimeout(justSaved.slow);
  justSaved = null;
  if (form()) form().inert = false;
  outboxPanel.leaveOut(null);
  draft.show();
  if (form()?.matches(".entering")) return;
  handForm.focus(form()?.querySelector("#hand:not([hidden]) [name=lead]:enabled") ?? live.board());
  showOutbox();
}

function stopMending() {
  draft.mend(null);
  showOutbox();
}

// The totals come first, and as much of the news as fits under them.
function showResult() {
  scrollTo(0, 0);
  if (!form() || form().hidden) return;
  const foot = parseFloat(getComputedStyle(document.body).paddingBottom);
  const below = byId("news").getBoundingClientRect().bottom + foot - innerHeight;
  scrollBy(0, Math.min(below, form().querySelector(".seats").getBoundingClientRect().top));
}

const placeFor = ({ dataset }) => form()?.querySelector(`[data-fault="${dataset.fault}"]:not(:disabled ~ *)`);

// The hand just saved was refused, and comes out of the outbox to be mended where it stands.
async function giveBack(item, fault) {
  clearTimeout(justSaved.slow);
  draft.restore(justSaved.typed);
  await outbox.finish(game, [item]);
  release();
  const field = form().elements[fault.dataset.fault];
  const place = placeFor(fault);
  place.replaceChildren(...fault.children);
  field?.setAttribute("aria-invalid", true);
  field?.setAttribute("aria-describedby", place.firstChild.id);
  keypad.open(fault.dataset.fault);
  handForm.reveal(place);
}

document.addEventListener("outbox:answered", (event) => {
  const { item, reply, saved, answered } = event.detail;
  if (event.detail.game !== game) return;
  if (answered || !server.serverWords(reply)) live.contact(answered);
  // A poll may have brought newer news while this answer was on its way.
  const late = Number(reply.html.getElementById("board")?.dataset.changeCount) < Number(board().changeCount);
  if (saved && !late) live.show(reply.html);
  askedAt = board().version + board().shape;
  if (item.key !== justSaved?.key) return;
  // Where a buy-back or a correction would free the hand, it waits for that.
  const fault = !saved && !reply.html.querySelector("a") && reply.html.querySelector("[data-fault]");
  if (fault && placeFor(fault)) {
    event.preventDefault();
    giveBack(item, fault);
  } else {
    release();
    if (saved) showResult();
  }
});
document.addEventListener("hand:filled", draw);
document.addEventListener("board:shown", () => {
  // What was asked may have been undone, corrected or allowed since.
  if (outbox.questions.has(game) && askedAt !== board().version + board().shape) outbox.askAgain(game);
});
document.addEventListener("outbox:mend", ({ detail }) => justSaved || draft.mend(detail));
handForm.on("click", "[data-mending]", async (button) => {
  if (button.dataset.mending === "remove") await outbox.remove(game, draft.mended());
  stopMending();
});
document.addEventListener("submit", (event) => {
  const from = event.target;
  if (from.closest("#arrivals")) from.elements.seen.value = board().version;
  // Undo names the latest entry that the server has, which is not the latest that was played.
  const heldBack = from.querySelector("#undo") && outbox.queue(game).some(outbox.isPlay) && !outbox.questions.has(game);
  if (heldBack || from === form()) event.preventDefault();
  if (from === form() && !from.inert && !justSaved) save(event.submitter);
});
document.addEventListener("outbox:added", () => {
  for (const open of document.querySelectorAll("#arrivals [open]")) {
    open.open = false;
    open.querySelector("form").reset();
  }
});

// Shows what a player sent wherever the form now says otherwise, with a button to take theirs.
const worth = (text) => (/^[\d+-]*\d$/.test(text) ? text.split("+").reduce((sum, term) => sum + Number(term), 0) : text.trim());

document.addEventListener("hand:drawn", ({ target: form }) => {
  const typed = new FormData(form);
  const otherHand = draft.mended() || draft.waiting().some(outbox.isHand) || draft.overtaken();
  for (const row of form.querySelectorAll("[data-sent]")) {
    const differs = Object.entries(JSON.parse(row.dataset.sent)).some(([name, sent]) => {
      const text = typed.get(name) ?? "";
      const stillTyping = form.querySelector(`.active[name=${name}]`) && sent.startsWith(text);
      // Where the totals agree, it does not matter how they were counted.
      return !name.startsWith("c") && worth(text) !== worth(sent) && !stillTyping;
    });
    row.hidden = !!otherHand || !differs;
  }
});
handForm.on("click", "[data-sent] button", (button) => draft.type(JSON.parse(button.closest("[data-sent]").dataset.sent)));
