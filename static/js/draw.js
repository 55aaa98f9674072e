// Who is ticked or typed for a draw comes along to the other game, or to another language.
import * as server from "./server.js";
import * as stored from "./stored.js";

const form = document.querySelector("form:has(#newcomers)");
const name = `draw:${server.ownAddress().split("?")[0]}`;
const carried = stored.inTab.get(name);
stored.inTab.set(name, null);
if (carried) {
  for (const box of form.querySelectorAll("[name=people]")) box.checked = carried.people.includes(box.value);
  form.elements.newcomers.value = carried.newcomers;
  form.elements.size.value = carried.size;
}

document.addEventListener("click", ({ target }) => {
  if (!target.closest(".languages a, nav .chip")) return;
  const typed = new FormData(form);
  stored.inTab.set(name, { people: typed.getAll("people"), newcomers: typed.get("newcomers"), size: typed.get("size") });
});
