// Only the scoreboard sends the outbox, so every other page of the game says when it holds a hand.
try {
  const notice = document.getElementById("waiting");
  if (localStorage[`outbox:${notice.dataset.game}`]) notice.parentNode.prepend(notice.content);
} catch {
  // With storage off there is no outbox.
}
