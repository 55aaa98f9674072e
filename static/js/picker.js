// The card picker. `open(input)` edits that input's text, and fires `input` on it.
// The input's data-cards says what it takes: card, cards, hand, groups (the default) or hands.
/* global htmx */

// `before` is the part of a sentence that comes before the cards being picked.
let loading, dialog, input, before, words;

const part = (selector) => dialog.querySelector(selector);
const takes = () => input.dataset.cards || "groups";
const split = (text) => text.trim().replace(/[/;\n]+/g, " / ").split(/\s+/).filter(Boolean);

async function load() {
  const holder = document.body.appendChild(document.createElement("div"));
  const url = document.querySelector("[data-picker]").dataset.picker;
  await htmx.ajax("GET", url, { source: holder, select: "#picker-style, .picker" });
  await new Promise((onload, onerror) => Object.assign(holder.querySelector("link"), { onload, onerror }));
  dialog = holder.querySelector("dialog");
  dialog.addEventListener("click", tap);
  return true;
}

// Resolves to whether the picker is here. A page that cannot fetch it now may well be able to later.
function ready() {
  loading = loading || load().catch(() => (loading = null));
  return loading;
}

function draw() {
  const pack = [...dialog.querySelectorAll(".pack button")];
  const picked = words.map((word, place) => {
    const button = document.createElement("button");
    const face = pack.find((key) => key.value === word)?.querySelector(".card");
    const name = face ? face.getAttribute("aria-label") : word;
    button.type = "button";
    button.dataset.place = place;
    const shown = Object.assign(document.createElement("span"), { ariaHidden: "true" });
    shown.append(face ? face.cloneNode(true) : word);
    const textContent = dialog.dataset.remove.replace("{}", () => name);
    button.append(shown, Object.assign(document.createElement("span"), { className: "visually-hidden", textContent }));
    return button;
  });
  part(".picked").replaceChildren(...picked);
  part(".picked").scrollTop = part(".picked").scrollHeight;
  part("output").value = words.filter((word) => pack.some((key) => key.value.startsWith(word))).length;
  for (const key of pack) key.dataset.held = words.filter((word) => word === key.value).length;
}

function change(next) {
  const text = [before, ...next].join(" ").trim();
  if (input.maxLength > 0 && text.length > input.maxLength) return;
  words = next;
  // A live update may have replaced the field.
  input = document.getElementById(input.id) ?? input;
  input.value = text;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  draw();
}

function tap(event) {
  const button = event.target.closest("button");
  if (!button) {
    // A tap on the backdrop reaches the dialog itself, above its box.
    if (event.target === dialog && event.offsetY < 0) dialog.close();
    return;
  }
  const { pick: key, place } = button.dataset;
  if (key === "done") dialog.close();
  else if (key === "clear") {
    before = "";
    change([]);
  } else if (key === "erase") change(words.slice(0, -1));
  else if (key === "next") {
    if (words.length && words.at(-1) !== "/") change([...words, "/"]);
  } else if (place) {
    change(words.filter((_, at) => at !== Number(place)));
    part("[data-pick=erase]").focus();
  } else if (takes() === "card") {
    change([button.value]);
    dialog.close();
  } else change([...words, button.value]);
}

// Only the server knows that "kőr 10" is one card. Until it says, the text stands as typed.
async function respell(field) {
  const text = field.value;
  const values = { text, ...(takes().startsWith("hand") && { totals: 1 }), ...(field.type === "search" && { sentence: 1 }) };
  const source = part("[data-faces]");
  source.replaceChildren();
  await htmx.ajax("GET", source.dataset.faces, { source, values, select: "[data-text]" });
  const spelt = source.firstElementChild?.dataset;
  if (spelt && input === field && field.value === text) {
    before = spelt.before ?? "";
    words = split(spelt.text);
    draw();
  }
}

// Resolves once the picker is closed, or to false if it cannot be fetched.
// `afresh` starts from no cards, and leaves the field's text alone until one is picked.
async function open(field, afresh = false) {
  await ready();
  if (!dialog) {
    field.focus();
    return false;
  }
  input = field;
  before = "";
  words = afresh ? [] : split(field.value);
  part("[data-pick=next]").hidden = !["groups", "hands"].includes(takes());
  draw();
  if (!dialog.open) dialog.showModal();
  if (words.length) respell(field).catch(() => {});
  return new Promise((closed) => dialog.addEventListener("close", closed, { once: true }));
}

export { open, ready };
