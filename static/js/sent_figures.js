// Shows what a player sent wherever the form now says otherwise, with a button to take theirs.
(() => {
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
})();
