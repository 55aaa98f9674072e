// Copy and Send for a link. Without JavaScript the link is still there to select.
for (const box of document.querySelectorAll("[data-share]")) {
  const field = box.querySelector("input");
  const status = box.querySelector("[role=status]");
  const copy = box.querySelector("[data-copy]");
  const send = box.querySelector("[data-send]");

  const select = () => field.setSelectionRange(0, field.value.length);
  field.addEventListener("click", select);

  copy.hidden = false;
  copy.addEventListener("click", async () => {
    let copied = true;
    try {
      if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
      else copied = copySelection();
    } catch {
      copied = copySelection();
    }
    status.textContent = copied ? status.dataset.copied : status.dataset.failed;
  });

  // Plain HTTP has no navigator.clipboard, but the older way works there.
  function copySelection() {
    field.focus();
    select();
    return document.execCommand("copy");
  }

  send.hidden = !navigator.share;
  // It rejects when the user closes the sheet, which is no fault.
  send.addEventListener("click", () => navigator.share({ url: field.value }).catch(() => {}));
}
