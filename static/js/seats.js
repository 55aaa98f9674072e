// Opens the seats of #hand that the server has closed, or does not know of: for someone whose
// buy-back or join still waits on this phone, and for anyone with a figure in the hand being typed.
// A player goes by their number, or until the server has given them one by a colon and their name.
const seats = (() => {
  const all = () => [...handForm.form().querySelectorAll(".seat")];
  const playerOf = (seat) => seat.querySelector("[name=lead]").value;

  // The number of a player who is given by name, once they have one.
  function numbered(player) {
    const seat = all().find(({ dataset }) => `:${dataset.name}`.toLowerCase() === player.toLowerCase());
    return seat ? playerOf(seat) : player;
  }

  function addNewcomer(name) {
    const seat = document.getElementById("newcomer").content.firstElementChild.cloneNode(true);
    for (const element of [seat, ...seat.querySelectorAll("*")]) {
      for (const attribute of element.attributes) attribute.value = attribute.value.replace("{}", () => name);
    }
    seat.querySelector(".name").textContent = name;
    all().at(-1).after(seat);
  }

  // Those who have `arrived` need a figure. The `others` may have one.
  function open(arrived, others) {
    const wanted = [...arrived, ...others];
    const has = (players, seat) => players.map(numbered).includes(playerOf(seat));
    for (const player of wanted) {
      if (player.startsWith(":") && !all().some((seat) => has([player], seat))) addNewcomer(player.slice(1));
    }
    for (const seat of all().filter((each) => each.matches(".out"))) {
      const isOpen = has(wanted, seat);
      if (!isOpen && seat.matches(".new")) seat.remove();
      for (const control of seat.querySelectorAll("input, select")) control.disabled = !isOpen;
      seat.classList.toggle("arrived", has(arrived, seat));
    }
  }

  return { open, numbered, players: () => all().map(playerOf) };
})();
