// Picks a whole hand for one field of #hand. As the cards go in, the server says how they meld best,
// and its count goes into the field. For whoever finished, so does the finish that they allow.
window.pickWholeHand = (() => {
  const { form, cards, set } = handForm;
  const reading = () => document.querySelector(".picker .reading");
  // The field goes by id, since a live update may replace it.
  let pickingFor;
  const field = () => document.getElementById(pickingFor);

  async function layOut() {
    const [id, text] = [pickingFor, cards(field()).value];
    const values = { cards: text, ...(handForm.endedHand(field()) && { ended: 1 }) };
    let reply = { status: 0 };
    const handler = (_source, { xhr }) => (reply = xhr);
    if (text) await htmx.ajax("GET", form().dataset.melds, { source: reading(), values, handler }).catch(() => {});
    if (id !== pickingFor || text !== cards(field()).value) return;
    reading().textContent = text && reading().dataset.noContact;
    if (reply.status !== 200 || !reply.getResponseHeader("X-Robots-Tag")) return;
    reading().innerHTML = reply.response;
    const { total, way } = reading().firstElementChild.dataset;
    set(field(), total);
    if (way) draft.type({ way });
  }

  handForm.on("input", "[name^=c]", (control) => {
    if (!reading()?.closest("[open]") || control !== cards(field())) return;
    // The number of other cards must not stand beside these.
    set(field(), "");
    set(handForm.absence(field()), "");
    layOut();
  });

  // Resolves once the picker is closed, or to false if it cannot be fetched.
  return async (typed) => {
    if (!reading()) return false;
    pickingFor = typed.id;
    reading().hidden = false;
    reading().replaceChildren();
    // The counter's cards have no suits, so nothing can be melded with them.
    const afresh = !/[SHDC]/.test(cards(typed).value);
    if (!afresh) layOut();
    return cardPicker.open(cards(typed), afresh);
  };
})();
