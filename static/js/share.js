// Copy and Send for a link or a text. Without JavaScript it is still there to select.
for (const box of document.querySelectorAll("[data-share]")) {
  const field = box.querySelector("input, textarea");
  const status = box.querySelector("[role=status]");
  const copy = box.querySelector("[data-copy]");
  const send = box.querySelector("[data-send]");
  const isLink = field.tagName === "INPUT";

  const select = () => field.setSelectionRange(0, field.value.length);
  if (isLink) field.addEventListener("click", select);

  copy.hidden = false;
  copy.addEventListener("click", async () => {
    let copied = true;
    try {
      await navigator.clipboard.writeText(field.value);
    } catch {
      // Plain HTTP has no navigator.clipboard, but the older way works there.
      field.focus();
      select();
      copied = document.execCommand("copy");
      if (copied) copy.focus();
    }
    status.textContent = copied ? status.dataset.copied : status.dataset.failed;
  });

  send.hidden = !navigator.share;
  const shared = isLink ? { url: field.value } : { text: field.value };
  // It rejects when the user closes the sheet, which is no fault.
  send.addEventListener("click", () => navigator.share(shared).catch(() => {}));
}
