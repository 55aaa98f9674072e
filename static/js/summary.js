// Copy and Send for the chat summary. Without JavaScript the text is still there to select.
const field = document.querySelector("#summary");
const report = document.querySelector("[data-copied]");
const copy = document.querySelector("[data-copy]");
const send = document.querySelector("[data-send]");

copy.hidden = false;
copy.addEventListener("click", async () => {
  let copied = true;
  try {
    await navigator.clipboard.writeText(field.value);
  } catch {
    // Plain HTTP has no navigator.clipboard, but the older way works there.
    field.focus();
    field.setSelectionRange(0, field.value.length);
    copied = document.execCommand("copy");
    if (copied) copy.focus();
  }
  report.textContent = copied ? report.dataset.copied : report.dataset.failed;
});

send.hidden = !navigator.share;
// It rejects when the user closes the sheet, which is no fault.
send.addEventListener("click", () => navigator.share({ text: field.value }).catch(() => {}));
