// The house rules in a form: their switches and chips, their sums, and which of them apply.

const sumsAddress = document.querySelector("script[data-sums]").dataset.sums;
const conditional = [...document.querySelectorAll("[data-unless]")];
const form = conditional[0].form;
const controlOf = (element) => element.closest(".field").querySelector("input, select");
// A stake of 1 is shown as 1.00 in some currencies, and none as 0.000.
const plain = (text) => text.trim().replace(/^0*[.,]?0+$/, "0").replace(/[.,]0{1,2}$/, "").toUpperCase();
const same = (control, text) => plain(control.value) === plain(text);

// A field's data-unless lists, as the rule declares them, the settings that leave it without effect.
function showWhatApplies() {
  const holds = (settings) => Object.entries(settings).every(([key, text]) => same(form.elements[key], text));
  for (const field of conditional) {
    const hidden = JSON.parse(field.dataset.unless).some(holds) && !field.matches("[aria-invalid=true]");
    field.closest(".field").hidden = hidden;
    // What is typed in place of a choice would be used, so it is not sent unseen.
    field.disabled = hidden && field.name.endsWith("_own");
  }
  for (const group of form.querySelectorAll(".rule-group")) {
    group.hidden = !group.querySelector(".field:not([hidden])");
  }
}

const stakeNow = (value) => new URLSearchParams(["unit", "currency"].map((name) => [name, form.elements[name]?.[value]]));
let worded = String(stakeNow("defaultValue"));

// The server reads the stake and words the sums. If it cannot be reached, they show as counts
// until the next change.
async function wordSums() {
  const options = [...form.querySelectorAll("[data-stakes] option")];
  const query = stakeNow("value");
  if (worded === String(query)) return;
  const asked = (worded = String(query));
  for (const count of new Set(options.map(({ value }) => value))) query.append("count", count);
  for (const option of options) option.parentNode.classList.add("outdated");
  const sums = await fetch(`${sumsAddress}?${query}`).then((reply) => reply.json()).catch(() => null);
  if (asked !== worded) return;
  if (!sums) worded = null;
  for (const option of options) {
    option.text = sums?.[option.value] ?? `${option.value} ×`;
    option.parentNode.classList.remove("outdated");
  }
}

function draw() {
  for (const button of form.querySelectorAll(".switch")) button.setAttribute("aria-checked", controlOf(button).value);
  for (const chip of form.querySelectorAll(".shortcuts .chip")) chip.setAttribute("aria-pressed", same(controlOf(chip), chip.value));
  showWhatApplies();
  wordSums();
}

form.addEventListener("click", ({ target }) => {
  const button = target.closest(".switch, .shortcuts .chip");
  if (!button) return;
  const control = controlOf(button);
  control.value = button.matches(".switch") ? String(control.value !== "true") : button.value;
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
});
// Whoever taps Other means to type over the chip's value.
form.addEventListener("focusin", ({ target }) => target.matches(".other input") && target.select());
// On the document, so that a preset has filled the form by then.
for (const event of ["input", "change"]) document.addEventListener(event, draw);
addEventListener("pageshow", () => setTimeout(draw));
draw();
