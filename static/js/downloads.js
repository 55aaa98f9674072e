// Saves the file behind a link with `download`, where the browser cannot be left to it:
// - In the pocket edition it would send the link past the worker, to a host that has no such file.
// - In an app on an iPhone's home screen, a download fills the window and leaves no way back. There
//   the file goes to the share sheet, which also offers Save to Files.

const KEEP_BLOB_MS = 600_000;
const said = document.querySelector("script[data-making]").dataset;
const waiting = new WeakMap(); // by link, a file that needs another tap
const notice = document.createElement("p");
notice.setAttribute("role", "alert");
// A live region is only heard if it was there before its words.
const spoken = Object.assign(document.createElement("p"), { className: "visually-hidden" });
spoken.setAttribute("aria-live", "polite");
document.body.append(spoken);

function tell(link, className, textContent) {
  (link.closest("ul, .actions") ?? link).after(Object.assign(notice, { className, textContent }));
  notice.scrollIntoView({ block: "nearest" });
}

// A backup is named after the phone's day.
function addressOf(link) {
  const address = new URL(link.href);
  address.searchParams.set("utc_offset", -new Date().getTimezoneOffset());
  return address;
}

function nameIn(disposition) {
  const [, name] = /filename\*=UTF-8''([^;]+)/.exec(disposition) ?? /filename=([^;]+)/.exec(disposition);
  return decodeURIComponent(name);
}

async function fetchFile(link) {
  // With this header, a failure comes as one sentence.
  const response = await fetch(addressOf(link), { headers: { "HX-Request": "true" } });
  if (!response.ok) {
    const html = new DOMParser().parseFromString(await response.text(), "text/html");
    throw Object.assign(new Error(), { why: html.querySelector("[data-status]")?.textContent });
  }
  const blob = await response.blob();
  const file = new File([blob], nameIn(response.headers.get("Content-Disposition")), { type: blob.type.split(";")[0] });
  return { file, receipt: response.headers.get("X-Receipt") };
}

async function handOver({ file, receipt }) {
  const files = [file];
  // Safari asks before a download and keeps the answer to itself. Its share sheet tells us.
  const mustKnow = receipt && "standalone" in navigator && navigator.canShare?.({ files });
  if (navigator.share && (navigator.standalone || mustKnow)) return navigator.share({ files });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}

async function save(link) {
  link.setAttribute("aria-busy", "true");
  notice.remove();
  spoken.textContent = said.making;
  let made = waiting.get(link);
  waiting.delete(link);
  try {
    await handOver((made ??= await fetchFile(link)));
    spoken.textContent = said.made;
    document.dispatchEvent(new CustomEvent("file:saved", { detail: { receipt: made.receipt } }));
  } catch (error) {
    spoken.textContent = "";
    // A file that took long to make has outlived the tap, and the sheet needs a new one.
    if (error.name === "NotAllowedError") {
      waiting.set(link, made);
      tell(link, "notice", said.ready);
    } else if (error.name !== "AbortError") tell(link, "error", error.why ?? said.failed);
  }
  link.removeAttribute("aria-busy");
}

function leaveToBrowser(link) {
  // Plain HTTP has no share sheet. A window of its own at least has a Done button.
  if (navigator.standalone) link.target = "_blank";
  const plain = link.getAttribute("href");
  link.href = addressOf(link);
  setTimeout(() => link.setAttribute("href", plain));
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[download]");
  if (!link?.href.startsWith(`${location.origin}/`) || event.defaultPrevented) return;
  if (!("onePhone" in said || (navigator.standalone && navigator.share))) return leaveToBrowser(link);
  event.preventDefault();
  if (!link.hasAttribute("aria-busy")) save(link);
});

export { handOver };
