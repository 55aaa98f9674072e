// Shows card faces and the ruling while the question is typed. The form works without this.
(() => {
  const PAUSE = 180;
  const form = document.getElementById("question");
  const answer = () => document.getElementById("answer");
  let timer, asking;

  async function ask(signal) {
    const query = new URLSearchParams(new FormData(form));
    // The address keeps what is typed, through a reload or a look at the rules.
    history.replaceState(null, "", `?${query}`);
    let parts = [];
    try {
      const reply = await fetch(`?${query}&live=1`, { signal });
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      parts = page.querySelectorAll("[data-live]");
    } catch {
      if (signal.aborted) return;
    }
    for (const part of parts) document.getElementById(part.id)?.replaceWith(part);
    if (!parts.length) unreachable();
    document.getElementById("said").textContent = answer().dataset.verdict;
  }

  // A ruling on other cards must never be left standing.
  function unreachable() {
    const message = document.createElement("p");
    message.className = "error";
    message.textContent = answer().dataset.verdict = form.dataset.offline;
    answer().replaceChildren(message);
    answer().removeAttribute("aria-busy");
    for (const under of form.querySelectorAll("[data-live]")) under.replaceChildren();
  }

  form.addEventListener("input", (event) => {
    event.target.removeAttribute("aria-invalid");
    form.querySelector("[data-about]")?.removeAttribute("aria-current");
    answer().setAttribute("aria-busy", "true");
    clearTimeout(timer);
    asking?.abort();
    asking = new AbortController();
    timer = setTimeout(ask, PAUSE, asking.signal);
  });

  // Another question, or other rules, take over what is typed.
  for (const link of document.querySelectorAll("[data-carry]")) {
    link.addEventListener("click", () => {
      const url = new URL(link.href);
      for (const [key, value] of new FormData(form)) {
        const carried = link.dataset.carry === "all" ? key !== "preset" : key === link.dataset.carry;
        if (carried) url.searchParams.set(key, value);
      }
      link.href = url;
    });
  }

  for (const button of form.querySelectorAll("[data-pick]")) {
    button.hidden = false;
    button.addEventListener("click", () => cardPicker.open(form.elements[button.dataset.pick]));
    cardPicker.ready();
  }
})();
