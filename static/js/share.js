// Copies a field's text, and says whether it could. `button` gets the focus back.
export async function copyText(field, button) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // Plain HTTP has no navigator.clipboard, but the older way works there.
    field.focus();
    field.setSelectionRange(0, field.value.length);
    const copied = document.execCommand("copy");
    if (copied) button.focus();
    return copied;
  }
}

// Tells the page that a game has left this phone, if the field holds its link.
export function noteSent(field) {
  if ("holdsGame" in field.dataset) document.dispatchEvent(new Event("game:sent"));
}

// Copy and Send for a link. Without JavaScript it is still there to select.
for (const box of document.querySelectorAll("[data-share]")) {
  const field = box.querySelector("input");
  const status = box.querySelector("[role=status]");
  const copy = box.querySelector("[data-copy]");
  const send = box.querySelector("[data-send]");

  field.addEventListener("click", () => field.setSelectionRange(0, field.value.length));
  copy.hidden = false;
  copy.addEventListener("click", async () => {
    const copied = await copyText(field, copy);
    status.textContent = copied ? status.dataset.copied : status.dataset.failed;
    if (copied) noteSent(field);
  });

  if (send) send.hidden = !navigator.share;
  // It rejects when the user closes the sheet, which is no fault.
  send?.addEventListener("click", () => navigator.share({ url: field.value }).then(() => noteSent(field), () => {}));

  box.querySelector("[data-code]")?.addEventListener("toggle", ({ target }) => {
    // Nothing says whether it is scanned, so it does not count as sent.
    if (target.open) target.querySelector(".qr").scrollIntoView({ block: "center" });
  });
}
