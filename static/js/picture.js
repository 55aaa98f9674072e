// Shares the page's picture and its text together. The SVG becomes a PNG before anyone taps, since
// Safari opens its share sheet only at once.
import { copyText, noteSent } from "./share.js";

async function offerPicture(figure) {
  const svg = figure.querySelector("svg");
  const SCALE = 3;

  for (const text of svg.querySelectorAll("[data-room]")) {
    const share = text.dataset.room / text.getComputedTextLength();
    if (share < 1) text.setAttribute("font-size", parseFloat(getComputedStyle(text).fontSize) * share);
  }

  const canvas = document.createElement("canvas");
  canvas.width = svg.getAttribute("width") * SCALE;
  canvas.height = svg.getAttribute("height") * SCALE;
  // At its full size, or Safari scales a small bitmap up.
  const large = svg.cloneNode(true);
  large.setAttribute("width", canvas.width);
  large.setAttribute("height", canvas.height);
  const image = new Image();
  await new Promise((resolve) => {
    image.onload = resolve;
    image.src = "data:image/svg+xml," + encodeURIComponent(new XMLSerializer().serializeToString(large));
  });
  canvas.getContext("2d").drawImage(image, 0, 0);

  // Shown as an image, it can also be sent by a long press where there is no share sheet.
  const shown = new Image();
  shown.alt = svg.getAttribute("aria-label");
  shown.src = canvas.toDataURL("image/png");
  await shown.decode();
  svg.replaceWith(shown);

  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  const files = [new File([blob], figure.dataset.picture, { type: "image/png" })];
  const field = document.getElementById("summary");
  const told = document.querySelector("[data-told]");
  const send = document.querySelector("[data-send-picture]");

  // With no share sheet, as over plain HTTP, the text is copied and the picture saved.
  async function handOver() {
    const copied = await copyText(field, send);
    if (copied) noteSent(field);
    // In an app on an iPhone's home screen, a download leaves no way back.
    const saves = !navigator.standalone;
    if (saves) Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: files[0].name }).click();
    told.hidden = false;
    told.textContent = told.dataset[!copied ? "uncopied" : saves ? "saved" : "hold"];
  }

  send.hidden = false;
  send.addEventListener("click", () => {
    const shared = { files, text: field.value };
    if (!navigator.canShare?.(shared)) return handOver();
    // Closing the sheet is no fault, and neither is a second tap while it opens.
    navigator.share(shared).then(
      () => noteSent(field),
      (error) => ["AbortError", "InvalidStateError"].includes(error.name) || handOver(),
    );
  });
}

document.querySelectorAll("[data-picture]").forEach(offerPicture);
