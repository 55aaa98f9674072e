// The new-game form: one more name field than is filled, the table's people, and presets.
import * as stored from "./stored.js";

const form = document.getElementById("new-game");
const names = [...form.querySelectorAll(".player input")];
const more = form.querySelector(".players details");
const regulars = form.querySelector(".regulars");
const leastShown = 4;
const seats = Number(form.dataset.seats);
const typedNames = () => names.map((name) => name.value.trim()).filter(Boolean);

function draw() {
  const filled = names.findLastIndex((name) => name.value.trim());
  names.forEach((name, place) => {
    const spare = place === filled + 1 && place < seats;
    const needed = place < leastShown || place <= filled || spare || name === document.activeElement;
    name.parentNode.hidden = !needed;
  });
  document.getElementById("too-many").hidden = typedNames().length <= seats;
  for (const chip of regulars?.children ?? []) {
    chip.setAttribute("aria-pressed", names.some((name) => name.value.trim() === chip.value));
  }
}

// What is typed comes along to the other game, or to another language.
const CARRIED = "new-game";
const typed = () => [...form.elements].filter((one) => one.name && !["csrf_token", "key"].includes(one.name));
const ticks = (one) => one.type === "radio" || one.type === "checkbox";

function carry({ target }) {
  const link = target.closest(".languages a, [data-switch] a");
  if (!link) return;
  // After a refused form, the language links would lead home.
  if (link.hreflang) link.search = new URLSearchParams({ next: form.getAttribute("action") });
  const fields = typed().filter((one) => link.hreflang || one.name === "paper");
  const values = Object.fromEntries(fields.filter((one) => !ticks(one) || one.checked).map((one) => [one.name, one.value]));
  stored.inTab.set(CARRIED, { players: typedNames(), values });
}

function takeCarried({ players, values }) {
  stored.inTab.set(CARRIED, null);
  for (const one of typed().filter((one) => one.name in values)) {
    if (ticks(one)) one.checked = one.value === values[one.name];
    else one.value = values[one.name];
  }
  names.forEach((name, place) => (name.value = players[place] ?? ""));
  if (players.length) names[0].autofocus = false;
  // Once htmx listens, the rules' summary and what they hide follow.
  if ("preset" in values) addEventListener("load", () => form.querySelector(".presets").dispatchEvent(new Event("change", { bubbles: true })));
}

document.addEventListener("click", carry);
const carried = stored.inTab.get(CARRIED);
if (carried) takeCarried(carried);

more?.replaceWith(...more.querySelectorAll(".player"));
if (regulars) regulars.hidden = false;
draw();

form.addEventListener("input", draw);
form.addEventListener("keydown", (event) => {
  const next = names[names.indexOf(event.target) + 1];
  if (event.key !== "Enter" || !names.includes(event.target)) return;
  const hasNext = event.target.value && next && !next.parentNode.hidden;
  // After the last name, Enter must not start a game for a stake that nobody has seen.
  const onward = hasNext ? next : form.elements.unit && form.querySelector(".primary");
  if (!onward) return;
  event.preventDefault();
  onward.focus();
});
regulars?.addEventListener("click", ({ target }) => {
  const chip = target.closest("button");
  if (!chip) return;
  const seated = typedNames();
  const next = seated.includes(chip.value) ? seated.filter((name) => name !== chip.value) : [...seated, chip.value];
  names.forEach((name, place) => (name.value = next[place] ?? ""));
  draw();
});

// The fields hold the rules that will apply, and the highlighted choice is the one that they spell.
const choices = JSON.parse(form.dataset.choices);
const decided = Object.keys(Object.values(choices)[0]);
const { preset, shown } = form.elements;
const plainGame = preset[0].value;
// The rules that were set from their chips, which stand above the presets.
const tapped = new Set();

function ruleText(name) {
  const unused = name.endsWith("_own") && form.elements[name.slice(0, -"_own".length)].value !== "own";
  return unused ? "" : form.elements[name].value.trim();
}

function highlight() {
  const spelt = (key) => decided.every((name) => choices[key][name] === ruleText(name));
  preset.value = shown.value = Object.keys(choices).find(spelt) ?? "own";
  form.querySelector(".chip:has([value=own])").hidden = !choices.own && preset.value !== "own";
}

function choose(key) {
  if (shown.value === "own") choices.own = Object.fromEntries(decided.map((name) => [name, ruleText(name)]));
  // A variant changes only what it is about. The plain game, or one of the table's own, sets it all.
  const isVariant = ![plainGame, "last", "own"].includes(key);
  for (const name of decided) {
    if (isVariant && tapped.has(name) && choices[key][name] === choices[plainGame][name]) continue;
    form.elements[name].value = choices[key][name];
    tapped.delete(name);
  }
  highlight();
}

form.addEventListener("input", ({ target }) => {
  if (target.closest(".up-front")) tapped.add(target.name);
  target.name === "preset" ? choose(target.value) : highlight();
});
// Back may restore some fields and not others.
addEventListener("pageshow", () => setTimeout(highlight));
highlight();
