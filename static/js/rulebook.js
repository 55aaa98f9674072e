// The Print button, and an address that shows these rules to whoever it is copied to.

const print = document.querySelector("[data-print]");
print.hidden = false;
print.addEventListener("click", () => window.print());

const form = document.getElementById("question");
if (form.elements.game) {
  const given = [...new FormData(form)].filter(([, value]) => value);
  history.replaceState(null, "", `?${new URLSearchParams(given)}${location.hash}`);
}
