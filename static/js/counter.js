// Adds up the cards that are tapped for one field of #hand. Each card's key says what it counts.
const counter = (() => {
  const { form, cards, set } = handForm;
  const keyFor = (card) => [...form().querySelectorAll("[data-key=card]")].find(({ value }) => value === card);

  // The keys of the field's cards. Cards that came from the picker have none.
  function keysOf(field) {
    const keys = cards(field).value.split(" ").map(keyFor);
    return keys.every(Boolean) ? keys : [];
  }

  function count(field, keys) {
    set(cards(field), keys.map(({ value }) => value).join(" "));
    set(field, keys.length ? `${keys.reduce((sum, { dataset }) => sum + Number(dataset.points), 0)}` : "");
  }

  // False if no hand has that many cards. With `afresh`, the card replaces what the field holds.
  function add(field, key, afresh) {
    const keys = [...(afresh ? [] : keysOf(field)), key];
    const fits = keys.length <= handForm.limits().cards;
    if (fits) count(field, keys);
    return fits;
  }

  function draw(field, afresh) {
    const [name, tapped, total] = document.getElementById("counter").children;
    name.textContent = handForm.seatOf(field).dataset.name;
    tapped.textContent = keysOf(field).map(({ textContent }) => textContent).join(" ");
    tapped.classList.toggle("replaced", !!afresh);
    total.value = field.value.match(/^-?\d+$/) ?? "";
  }

  return { add, draw, takeBack: (field) => count(field, keysOf(field).slice(0, -1)) };
})();
