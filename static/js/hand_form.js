// What the form #hand holds, and how that looks: its marks, its faults and the preview.
/* global htmx */

const form = () => document.getElementById("hand");
const fields = () => [...form().querySelectorAll(".typed:enabled")];
const seatOf = (field) => field.closest(".seat");
const absence = (field) => seatOf(field).querySelector("select");
// The cards that a field's figure was counted from.
const cards = (field) => field.nextElementSibling;
const endedHand = (field) => seatOf(field).querySelector("[type=radio]").checked;
const hasEnder = () => !!form().querySelector("[name=lead]:checked:enabled");
const finish = () => form().querySelector("[name=way]:checked");
const hasFinishes = () => !!form().querySelector(".finishes");
const needsFinish = () => hasFinishes() && !finish() && hasEnder();
const limits = () => JSON.parse(form().dataset.limits);
let previewed;

// Null where the player reports no figure.
function highest(field, asEnder = endedHand(field)) {
  return asEnder ? limits()[`lead:${finish()?.value ?? ""}`] ?? null : limits().any;
}

const wanted = (field) => !absence(field).value && highest(field) !== null && !seatOf(field).matches(".out:not(.arrived)");
const filled = (field) => !!(field.value.trim() || cards(field).value);
const blank = (field) => wanted(field) && !filled(field);
const complete = () => hasEnder() && !needsFinish() && !fields().some(blank);
const edited = (control) => control.dispatchEvent(new Event("input", { bubbles: true }));

function set(control, value) {
  if (control.value === value) return;
  control.value = value;
  edited(control);
}

// What each seat that `chosen` picks has typed, for the outbox to show.
function inWords(chosen = () => true) {
  return [...form().querySelectorAll(".seat")].filter(chosen).flatMap((seat) => {
    const [field, mark] = [seat.querySelector(".typed"), seat.querySelector(".mark").textContent];
    const said = [field.value || (!endedHand(field) && cards(field).value), mark && `(${mark})`].filter(Boolean);
    return said.length ? [`\u2068${seat.dataset.name}\u2069 \u2068${said.join(" ")}\u2069`] : [];
  });
}

// Android scrolls to whatever takes the focus, preventScroll or not.
function focus(element) {
  const [x, y] = [scrollX, scrollY];
  element.focus({ preventScroll: true });
  scrollTo(x, y);
}

// The keypad covers the foot of the page, so the browser's own scrolling is not enough.
// A seat brings all the others along, if they fit.
function distanceTo(element) {
  const pad = form().querySelector(".pad").getBoundingClientRect();
  const all = (element.closest(".seats") ?? element).getBoundingClientRect();
  const floor = pad.height && pad.left < all.right - 1 && all.left < pad.right - 1 ? pad.top : innerHeight;
  const box = all.height + 8 <= floor ? all : element.getBoundingClientRect();
  return Math.min(box.top - 8, Math.max(box.bottom + 8 - floor, 0));
}

const reveal = (element) => scrollBy(0, distanceTo(element));
// For what the player did not ask for: it never takes them back from what they scrolled down to.
const uncover = (element) => scrollBy(0, Math.max(distanceTo(element), 0));

function draw(active, choosing) {
  const hand = form();
  for (const field of hand.querySelectorAll(".typed")) {
    const ended = endedHand(field) && (finish()?.parentNode.textContent || hand.dataset.endedByLabel);
    const away = absence(field).value && absence(field).selectedOptions[0].text;
    field.inputMode = "none";
    // WebKit has no field-sizing.
    field.size = Math.max(2, field.value.length);
    field.classList.toggle("active", field === active);
    // Picked cards have no number until the server has counted them.
    field.placeholder = wanted(field) || (endedHand(field) && needsFinish()) ? (cards(field).value ? "?" : "") : "–";
    seatOf(field).classList.toggle("ended", endedHand(field));
    seatOf(field).querySelector(".mark").textContent = away || ended || "";
  }
  hand.classList.toggle("entering", !!active || choosing || "open" in hand.dataset);
  hand.classList.toggle("choosing", choosing || needsFinish());
  hand.classList.toggle("complete", complete());
  // Other phones' figures show before this one has begun.
  hand.classList.toggle("begun", hasEnder() || fields().some((field) => filled(field) || absence(field).value));

  const preview = document.getElementById("preview");
  const figures = JSON.stringify([...new FormData(hand)]);
  if (!complete() || document.body.classList.contains("offline")) {
    window.htmx?.trigger(preview, "htmx:abort");
    preview.replaceChildren();
    previewed = null;
  } else if (figures !== previewed && window.htmx) {
    previewed = figures;
    htmx.process(preview);
    htmx.trigger(preview, "complete");
  }
  hand.dispatchEvent(new Event("hand:drawn", { bubbles: true }));
}

function clearFaults(within = form()) {
  for (const fault of within?.querySelectorAll(".fault") ?? []) fault.replaceChildren();
  for (const field of within?.querySelectorAll("[aria-invalid]") ?? []) {
    field.removeAttribute("aria-invalid");
    field.removeAttribute("aria-describedby");
  }
  form()?.querySelector("[data-fault='']").replaceChildren();
  document.getElementById("unfinished")?.toggleAttribute("hidden", true);
}

function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(`#hand ${selector}`);
    if (target) handle(target, event);
  });
}

on("htmx:beforeSwap", "#preview", (_preview, { detail }) => (detail.shouldSwap &&= complete()));
// The outcome of other figures must not be left standing.
on("htmx:afterRequest", "#preview", (preview, { detail }) => detail.successful || preview.replaceChildren());

export {
  form, fields, seatOf, absence, cards, endedHand, finish, hasFinishes, needsFinish, limits, highest,
  wanted, filled, blank, complete, edited, set, inWords, focus, reveal, uncover, draw, clearFaults, on,
};
