// The new-game form: one more name field than is filled, the table's people, and presets.
(() => {
  const form = document.getElementById("new-game");
  const names = [...form.querySelectorAll(".player input")];
  const more = form.querySelector(".players details");
  const regulars = form.querySelector(".regulars");
  const leastShown = 4;

  function draw() {
    const filled = names.findLastIndex((name) => name.value.trim());
    names.forEach((name, place) => {
      const needed = place < leastShown || place <= filled + 1 || name === document.activeElement;
      name.parentNode.hidden = !needed;
    });
    for (const chip of regulars?.children ?? []) {
      chip.setAttribute("aria-pressed", names.some((name) => name.value.trim() === chip.value));
    }
  }

  more?.replaceWith(...more.querySelectorAll(".player"));
  if (regulars) regulars.hidden = false;
  draw();

  form.addEventListener("input", draw);
  form.addEventListener("keydown", (event) => {
    const next = names[names.indexOf(event.target) + 1];
    if (event.key !== "Enter" || !names.includes(event.target) || !event.target.value || !next) return;
    event.preventDefault();
    next.focus();
  });
  regulars?.addEventListener("click", ({ target }) => {
    const chip = target.closest("button");
    if (!chip) return;
    const seated = names.map((name) => name.value.trim()).filter(Boolean);
    const next = seated.includes(chip.value) ? seated.filter((name) => name !== chip.value) : [...seated, chip.value];
    names.forEach((name, place) => (name.value = next[place] ?? ""));
    draw();
  });
  form.addEventListener("change", ({ target }) => {
    if (target.name !== "preset") return;
    const presets = JSON.parse(form.dataset.presets);
    const was = presets[form.elements.shown.value] ?? {};
    // A rule that neither preset sets keeps what was typed.
    for (const [key, text] of Object.entries(presets[target.value])) {
      if (text !== was[key]) form.elements[key].value = text;
    }
    form.elements.shown.value = target.value;
  });
})();
