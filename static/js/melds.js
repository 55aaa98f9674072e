// Picks a whole hand for one field of #hand. As the cards go in, the server says how they meld best,
// and its count goes into the field. For whoever finished, so does the finish that they allow.
import * as draft from "./draft.js";
import * as handForm from "./hand_form.js";
import * as keypad from "./keypad.js";
import * as server from "./server.js";

const { form, cards, set } = handForm;
const part = (selector) => document.querySelector(`.picker ${selector}`);
// Fields go by id, since a live update may replace them. This is the one that the picker is open on.
const field = (id) => document.getElementById(id);
let pickingFor;

async function layOut(id) {
  const text = cards(field(id)).value;
  const url = new URL(form().dataset.melds, location.href);
  url.searchParams.set("cards", text);
  if (handForm.endedHand(field(id))) url.searchParams.set("ended", 1);
  const reply = text && (await server.request(url));
  if (!field(id) || text !== cards(field(id)).value) return;
  const laidOut = reply && reply.html.querySelector("[data-total]");
  if (id === pickingFor) part(".picker-count").replaceChildren(laidOut || (text && part(".picker-count").dataset.noContact));
  if (!laidOut) return;
  set(field(id), laidOut.dataset.total);
  if (laidOut.dataset.way && handForm.endedHand(field(id))) draft.type({ way: laidOut.dataset.way });
  // Done may have been tapped before this answer came.
  if (id !== pickingFor) keypad.picked(id);
}

handForm.on("input", "[name^=c]", (control) => {
  if (!field(pickingFor) || control !== cards(field(pickingFor))) return;
  // The number of other cards must not stand beside these.
  set(field(pickingFor), "");
  set(handForm.absence(field(pickingFor)), "");
  layOut(pickingFor);
});

// Opens the picker on this field. keypad.js hands over picker.js, since it fetches each of the two
// by itself, and may have had to try again.
export function pickWholeHand(typed, cardPicker) {
  const { id } = typed;
  pickingFor = id;
  part("h2").replaceChildren(Object.assign(document.createElement("bdi"), { textContent: handForm.seatOf(typed).dataset.name }));
  part(".picker-count").hidden = false;
  part(".picker-count").replaceChildren();
  // The counter's cards have no suits, so nothing can be melded with them.
  const afresh = !/[SHDC]/.test(cards(typed).value);
  if (!afresh) layOut(id);
  cardPicker.open(cards(typed), afresh).then(() => {
    pickingFor = null;
    keypad.picked(id);
  });
}
